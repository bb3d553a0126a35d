/* `passline bisect` and `passline audit`. Each takes the arguments after its name, and returns the
   exit status. */
#ifndef PLN_TOOLS_BISECT_H
#define PLN_TOOLS_BISECT_H

#include <passline/flags.h>

int bisect_main(int argc, char **argv);
int audit_main(int argc, char **argv);

/* The flags of both. */
extern const pln_flag_table bisect_flags;

#endif
