// Assertions that print the library's latest message.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "enfilade.h"

#define CHECK(condition) \
  ((condition) ? (void)0 \
               : (fprintf(stderr, "line %d: %s\n", __LINE__, enfilade_error_message()), exit(1)))
#define OK(call) CHECK((call) == ENFILADE_OK)
#define REFUSED(call, error, words) \
  CHECK((call) == ENFILADE_ERROR_##error && strstr(enfilade_error_message(), words))
