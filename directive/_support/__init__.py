"""What every layer uses: checks of arguments, array types, settings, extras and atomic files."""
