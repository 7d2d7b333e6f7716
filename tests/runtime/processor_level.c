/* Prints the dv_x86_level of the report in its four arguments, for test_processor.py. */
#include "simd/processor.h"

#include <stdio.h>
#include <stdlib.h>

int main(int count, char **arguments)
{
    uint32_t words[4] = {0};
    for (int i = 1; i < count && i <= 4; i++)
        words[i - 1] = (uint32_t)strtoul(arguments[i], NULL, 10);
    printf("%d\n", (int)dv_x86_level_of((dv_x86_report){words[0], words[1], words[2], words[3]}));
    return 0;
}
