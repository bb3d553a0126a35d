/* Stands in for libFuzzer: gives the target each file that is named. */
#include "fuzz/promises.h"

int main(int argc, char **argv)
{
    PROMISE(argc > 1, "no input was named");
    for (int i = 1; i < argc; i++) {
        pln_error error;
        pln_buffer input = {0};
        PROMISE(!pln_buffer_read_file(&input, argv[i], PLN_MAX_TEXT, &error), error.message);
        LLVMFuzzerTestOneInput((const uint8_t *)pln_buffer_text(&input), input.size);
        pln_buffer_free(&input);
    }
    return 0;
}
