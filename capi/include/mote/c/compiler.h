// Turns XML into bytecode. Any thread may call these. They allocate from the heap.
#ifndef MOTE_C_COMPILER_H
#define MOTE_C_COMPILER_H

#include "mote/c/base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct mote_compilation mote_compilation;

// `path` names the source in diagnostics, and includes are found relative to it; it need not exist,
// and may be null. If the source has errors, this returns MOTE_ERROR_COMPILE and still gives a
// compilation, with their diagnostics. After any other failure it gives null.
MOTE_API mote_code mote_compile(const char* source, size_t length, const char* path,
                                mote_compilation** compilation);
MOTE_API void mote_compilation_destroy(mote_compilation* compilation);

// All that these point to lasts as long as the compilation, and each string ends in a zero.
typedef struct mote_compilation_info {
  uint32_t struct_size;
  uint32_t diagnostics;
  uint32_t dependencies;
  uint32_t unused;
  const void* bytecode;  // for mote_load; null if there are errors
  size_t bytecode_bytes;
} mote_compilation_info;

typedef struct mote_diagnostic {
  uint32_t struct_size;
  uint32_t is_error;  // or else a warning
  uint32_t line;      // from 1; 0 if it concerns the whole file
  uint32_t column;    // from 1, in characters
  const char* file;
  const char* message;
  const char* source_line;
  const char* formatted;  // all of it, for a person, with a caret and a last newline
} mote_diagnostic;

MOTE_API mote_code mote_compilation_get_info(const mote_compilation* compilation,
                                             mote_compilation_info* info);
MOTE_API mote_code mote_compilation_get_diagnostic(const mote_compilation* compilation,
                                                   uint32_t index, mote_diagnostic* diagnostic);
// The path of an include, a mesh or an image: a file to watch for hot reload.
MOTE_API mote_code mote_compilation_get_dependency(const mote_compilation* compilation,
                                                   uint32_t index, const char** path);

#ifdef __cplusplus
}
#endif

#endif
