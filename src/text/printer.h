/* The text formats of pln_print. */
#ifndef PLN_TEXT_PRINTER_H
#define PLN_TEXT_PRINTER_H

#include <passline/print.h>

/* Returns an error for what text cannot hold; a failed write shows in the sink. */
pln_status pln_print_text(const pln_pipeline *pipeline, bool pretty, pln_sink *sink,
                          pln_error *error);

#endif
