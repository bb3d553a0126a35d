#include <passline/base.h>

const char *pln_version(void)
{
    return PLN_VERSION;
}
