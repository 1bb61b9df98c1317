/* The functions that external C code may call, MLS 12.9.6. */
#ifndef MODELICA_UTILITIES_H
#define MODELICA_UTILITIES_H

#include <stdarg.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

void ModelicaMessage(const char *string);
void ModelicaFormatMessage(const char *format, ...) __attribute__((format(printf, 1, 2)));
void ModelicaVFormatMessage(const char *format, va_list arguments) __attribute__((format(printf, 1, 0)));

void ModelicaWarning(const char *string);
void ModelicaFormatWarning(const char *format, ...) __attribute__((format(printf, 1, 2)));
void ModelicaVFormatWarning(const char *format, va_list arguments) __attribute__((format(printf, 1, 0)));

/* These act as a failed assert. */
void ModelicaError(const char *string) __attribute__((noreturn));
void ModelicaFormatError(const char *format, ...) __attribute__((noreturn, format(printf, 1, 2)));
void ModelicaVFormatError(const char *format, va_list arguments) __attribute__((noreturn, format(printf, 1, 0)));

/* Memory for a String result, valid until the external function returns. */
char *ModelicaAllocateString(size_t length);
char *ModelicaAllocateStringWithErrorReturn(size_t length);
char *ModelicaDuplicateString(const char *string);
char *ModelicaDuplicateStringWithErrorReturn(const char *string);

#ifdef __cplusplus
}
#endif

#endif
