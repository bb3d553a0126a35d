/* The text formats of pln_print. */
#ifndef PLN_TEXT_PRINTER_H
#define PLN_TEXT_PRINTER_H

#include "pipeline/step.h"

#include <passline/print.h>

/* Does not end the line. Returns an error for what text cannot hold; a failed write shows in the
   sink. */
pln_status pln_print_steps(const pln_steps *steps, bool pretty, pln_sink *sink, pln_error *error);

#endif
