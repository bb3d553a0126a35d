#include "support/name.h"

#include <string.h>

/* Printable ASCII, without the punctuation of pipeline text. Sixteen bytes a row, from ' '. */
/* clang-format off */
const bool pln_name_bytes[256] = {
    [' '] =
    0, 1, 0, 0, 1, 1, 1, 1, 0, 0, 1, 1, 0, 1, 1, 1,
    1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 1,
    0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
    1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 1, 0, 1, 1,
    1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
    1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0,
};
/* clang-format on */

static pln_status name_check_prefix(const char *what, const char *name, size_t size,
                                    pln_error *error)
{
    if (size == 0)
        return pln_error_set(error, PLN_ERROR_NAME, "the %s name is missing", what);
    if (size > PLN_MAX_NAME)
        return pln_error_set(error, PLN_ERROR_LIMIT,
                             "the %s name '%.40s...' is longer than the limit of %d bytes", what,
                             name, PLN_MAX_NAME);
    if (pln_name_length(name) < size)
        return pln_error_set(error, PLN_ERROR_NAME,
                             "'%.*s' is no valid %s name: a name is printable ASCII without spaces "
                             "or any of ,()<>[]@#\";=",
                             (int)size, name, what);
    return PLN_OK;
}

pln_status pln_check_name(const char *what, const char *name, pln_error *error)
{
    return name_check_prefix(what, name, name ? strlen(name) : 0, error);
}

bool pln_read_count(const char *digits, size_t size, size_t limit, size_t *count)
{
    *count = 0;
    for (size_t i = 0; i < size; i++) {
        size_t digit = (size_t)(digits[i] - '0');
        if (digit > 9 || *count > (limit - digit) / 10)
            return false;
        *count = *count * 10 + digit;
    }
    return size > 0;
}

pln_status pln_split_ref(const char *text, pln_ref *ref, pln_error *error)
{
    if (!text)
        text = "";
    const char *comma = strchr(text, ',');
    size_t size = comma ? (size_t)(comma - text) : strlen(text);
    pln_status status = name_check_prefix("pass", text, size, error);
    if (status != PLN_OK)
        return status;
    memcpy(ref->name, text, size);
    ref->name[size] = '\0';
    ref->numbered = comma != NULL;
    ref->instance = 0;
    if (comma && !pln_read_count(comma + 1, strlen(comma + 1), UINT32_MAX, &ref->instance))
        return pln_error_set(error, PLN_ERROR_NAME,
                             "the instance number in '%.300s' must be decimal digits, at most %lu",
                             text, (unsigned long)UINT32_MAX);
    return PLN_OK;
}
