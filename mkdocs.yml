# The manual and the API reference as one site: `python dev.py docs`.
site_name: directive
site_dir: build/docs
use_directory_urls: false # so that the pages open from a folder, without a server
strict: true
hooks: [docs/site/hooks.py] # adds the README and the reference
exclude_docs: |
  /site/*
  !/site/style.css
extra_css: [site/style.css]

nav:
  - Home: index.md
  - Manual:
      - Start here: [levels.md, viewport.md, plots.md, conventions.md]
      - Building a level:
          - terrain-and-scatter.md
          - landscapes.md
          - footprints.md
          - masks.md
          - meshes.md
          - points-and-noise.md
          - transforms.md
          - splines.md
          - review.md
      - Gameplay: [hex-grids.md, screen.md, portals.md, ceiling-and-wind.md]
      - In and out:
          - unreal.md
          - blender.md
          - files.md
          - animation.md
          - tables.md
          - scenes.md
          - heightmaps.md
          - interchange.md
      - Reference: [numbers.md, statistics.md, nodes.md, performance.md, architecture.md]

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: material
  font: false # the default fonts are downloaded
  features: [navigation.sections, navigation.tabs, toc.follow]

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - sane_lists
  - toc: { permalink: true }

plugins:
  - search
  - mkdocstrings:
      custom_templates: docs/site/templates
      handlers:
        python:
          paths: [.]
          options:
            allow_inspection: false
            docstring_style: numpy
            docstring_section_style: list
            docstring_options: { warn_missing_types: false }
            extensions: [docs/site/griffe_extension.py]
            filters: ["!^_", "^__(version|len|getitem|iter|array)__$"]
            heading_level: 1
            inherited_members: true
            members_order: [__all__, source]
            merge_init_into_class: true
            separate_signature: true
            line_length: 80
            show_bases: false
            show_if_no_docstring: true
            show_root_heading: true
            show_signature_annotations: true
            show_source: false
            show_symbol_type_toc: true
            signature_crossrefs: true
