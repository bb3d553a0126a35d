#ifndef PLN_SUPPORT_ERROR_H
#define PLN_SUPPORT_ERROR_H

#include <passline/base.h>

#include <stdarg.h>

/* pln_error_set, for functions that take a format themselves. */
pln_status pln_error_vset(pln_error *error, pln_status status, const char *format,
                          va_list arguments);

#endif
