/* Throw-away code from `ptrfix probe`. It includes no header, and binds what it calls to names of
   its own, so that it clashes with nothing and leaves the feature macros to the file. */
#ifdef __clang__
#pragma clang diagnostic ignored "-Weverything"
#else
#pragma GCC diagnostic ignored "-Wpragmas"
#pragma GCC diagnostic ignored "-Waddress"
#pragma GCC diagnostic ignored "-Wc++-compat"
#pragma GCC diagnostic ignored "-Wdeclaration-after-statement"
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#pragma GCC diagnostic ignored "-Winline"
#pragma GCC diagnostic ignored "-Wlong-long"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wnonnull-compare"
#pragma GCC diagnostic ignored "-Wnull-dereference"
#pragma GCC diagnostic ignored "-Wold-style-cast"
#pragma GCC diagnostic ignored "-Woverlength-strings"
#pragma GCC diagnostic ignored "-Wunused-but-set-variable"
#pragma GCC diagnostic ignored "-Wunused-macros"
#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wunused-variable"
#pragma GCC diagnostic ignored "-Wuseless-cast"
#pragma GCC diagnostic ignored "-Wzero-as-null-pointer-constant"
#endif
#ifndef PTRFIX_RUNTIME_1
#define PTRFIX_RUNTIME_1
#define PTRFIX_QUOTED(text) #text
#define PTRFIX_PREFIXED(prefix, name) __asm__(PTRFIX_QUOTED(prefix) #name)
#define PTRFIX_BINDS(name) PTRFIX_PREFIXED(__USER_LABEL_PREFIX__, name)
/* A file that includes a probed header and calls no probe need not link with LLVM. */
#ifdef __cplusplus
#define PTRFIX_INLINE inline
extern "C" {
#else
#define PTRFIX_INLINE static __inline__
#endif
#if defined(__APPLE__) || defined(__FreeBSD__)
int *ptrfix_errno(void) PTRFIX_BINDS(__error);
#else
int *ptrfix_errno(void) PTRFIX_BINDS(__errno_location);
#endif
char *ptrfix_getenv(const char *) PTRFIX_BINDS(getenv);
int ptrfix_asprintf(char **, const char *, ...) PTRFIX_BINDS(asprintf);
int ptrfix_dprintf(int, const char *, ...) PTRFIX_BINDS(dprintf);
int ptrfix_access(const char *, int) PTRFIX_BINDS(access);
int ptrfix_mkdir(const char *, unsigned) PTRFIX_BINDS(mkdir);
int ptrfix_creat(const char *, unsigned) PTRFIX_BINDS(creat);
int ptrfix_close(int) PTRFIX_BINDS(close);
int ptrfix_rename(const char *, const char *) PTRFIX_BINDS(rename);
int ptrfix_getpid(void) PTRFIX_BINDS(getpid);
const void *ptrfix_type_of(const void *) PTRFIX_BINDS(LLVMTypeOf);
const void *ptrfix_element(const void *) PTRFIX_BINDS(LLVMGetElementType);
int ptrfix_kind(const void *) PTRFIX_BINDS(LLVMGetTypeKind);
unsigned ptrfix_parts(const void *) PTRFIX_BINDS(LLVMGetNumContainedTypes);
unsigned ptrfix_space(const void *) PTRFIX_BINDS(LLVMGetPointerAddressSpace);
char *ptrfix_print(const void *) PTRFIX_BINDS(LLVMPrintTypeToString);
void ptrfix_dispose(char *) PTRFIX_BINDS(LLVMDisposeMessage);

enum { PTRFIX_POINTER = 12, PTRFIX_VECTOR = 13, PTRFIX_SCALABLE_VECTOR = 17 };
enum { PTRFIX_ID = 8, PTRFIX_MOST = 200, PTRFIX_NAME = 256, PTRFIX_KNOWN = 4096 };
struct LLVMOpaqueType;
struct LLVMOpaqueValue;
struct ptrfix_candidates {
  const char *site, *ids;
  const void *types[PTRFIX_MOST];
};

PTRFIX_INLINE const char *ptrfix_folder(void) {
  const char *folder = ptrfix_getenv("PTRFIX_EVIDENCE");
  return folder && *folder ? folder : 0;
}

/* A candidate may call code that is probed itself, and that is no run of the program's. */
PTRFIX_INLINE int *ptrfix_busy(void) {
  static __thread int busy;
  return &busy;
}

PTRFIX_INLINE int ptrfix_begin(void) {
  return !*ptrfix_busy() && (*ptrfix_busy() = ptrfix_folder() != 0);
}

/* A file is named for its content, and appears whole or not at all. So there is nothing to lock,
   flush or hand down to a child, and an observation is stored once however many runs make it. */
PTRFIX_INLINE int ptrfix_store(const char *folder, unsigned long long hash, const char *record) {
  char *path, *draft, *at;
  int file, failed = 0;
  if (ptrfix_asprintf(&path, "%s/%08x%08x.json", folder, (unsigned)(hash >> 32), (unsigned)hash) < 0)
    return 0;
  if (ptrfix_access(path, 0) != 0) {
    for (at = path + 1; (at = __builtin_strchr(at, '/')) != 0; *at++ = '/') {
      *at = 0;
      ptrfix_mkdir(path, 0777);
    }
    /* The address of a local tells the threads apart. */
    failed = ptrfix_asprintf(&draft, "%s.%d.%p.tmp", path, ptrfix_getpid(), (void *)&at) < 0;
    if (!failed) {
      file = ptrfix_creat(draft, 0666);
      failed = file < 0 || ((ptrfix_dprintf(file, "%s", record) < 0) | ptrfix_close(file)) ||
               ptrfix_rename(draft, path);
      __builtin_free(draft);
    }
  }
  __builtin_free(path);
  return !failed;
}

/* For a JSON string, less a struct's body and the address that stands for a missing name. */
PTRFIX_INLINE void ptrfix_name(char *name, const void *type) {
  char *text = ptrfix_print(type), *at, *end = name + PTRFIX_NAME - 3;
  for (at = text; *at && name < end && __builtin_strncmp(at, " = type ", 8); ++at) {
    if (!__builtin_strncmp(at, " 0x", 3) && __builtin_strchr(at, '"'))
      at = __builtin_strchr(at, '"');
    if (*at == '"' || *at == '\\')
      *name++ = '\\';
    *name++ = *at >= ' ' && *at <= '~' ? *at : '?';
  }
  *name = 0;
  ptrfix_dispose(text);
}

PTRFIX_INLINE void ptrfix_record(const char *site, const char *found, const void *type,
                                 const char *equal) {
  static unsigned long long known[PTRFIX_KNOWN];
  unsigned long long hash = 14695981039346656037ULL;
  const char *folder = ptrfix_folder();
  char name[PTRFIX_NAME] = "", *record, *at;
  int error = *ptrfix_errno();
  if (folder && type)
    ptrfix_name(name, type);
  if (folder && ptrfix_asprintf(&record, "{%s,\"found\":\"%s\",\"type\":\"%s\",\"equal\":\"%s\"}\n",
                                site, found, name, equal) >= 0) {
    for (at = record; *at; ++at)
      hash = (hash ^ (unsigned char)*at) * 1099511628211ULL;
    if (__atomic_load_n(&known[hash % PTRFIX_KNOWN], __ATOMIC_ACQUIRE) != hash) {
      if (!ptrfix_store(folder, hash, record))
        ptrfix_dprintf(2, "ptrfix probe: cannot write evidence to %s\n", folder);
      __atomic_store_n(&known[hash % PTRFIX_KNOWN], hash, __ATOMIC_RELEASE);
    }
    __builtin_free(record);
  }
  *ptrfix_errno() = error;
}

/* Follows ptrfix_begin, with a type or null for each id. The types are only ever compared. */
PTRFIX_INLINE struct ptrfix_candidates *ptrfix_gather(const char *site, const char *ids, ...) {
  struct ptrfix_candidates *all = (struct ptrfix_candidates *)__builtin_malloc(sizeof *all);
  __builtin_va_list types;
  int index;
  *ptrfix_busy() = 0;
  if (!all)
    return all;
  all->site = site;
  all->ids = ids;
  __builtin_va_start(types, ids);
  for (index = 0; ids[index * PTRFIX_ID]; ++index)
    all->types[index] = __builtin_va_arg(types, const void *);
  __builtin_va_end(types);
  return all;
}

PTRFIX_INLINE void ptrfix_see_type(const void *type, struct ptrfix_candidates *all) {
  char equal[PTRFIX_MOST * (PTRFIX_ID + 1)] = "", *end = equal;
  int index;
  if (!all)
    return;
  if (!type || ptrfix_kind(type) != PTRFIX_POINTER) {
    ptrfix_record(all->site, "no pointer", type, "");
  } else if (!ptrfix_parts(type)) {
    ptrfix_record(all->site, "opaque", type, "");
  } else {
    type = ptrfix_element(type);
    for (index = 0; all->ids[index * PTRFIX_ID]; ++index)
      if (all->types[index] == type) {
        if (end != equal)
          *end++ = ' ';
        __builtin_memcpy(end, all->ids + index * PTRFIX_ID, PTRFIX_ID);
        end += PTRFIX_ID;
      }
    ptrfix_record(all->site, "pointee", type, equal);
  }
  __builtin_free(all);
}

/* A GEP also takes a vector of pointers. */
PTRFIX_INLINE void ptrfix_see_value(const void *value, struct ptrfix_candidates *all) {
  const void *type = all && value ? ptrfix_type_of(value) : 0;
  if (type && (ptrfix_kind(type) == PTRFIX_VECTOR || ptrfix_kind(type) == PTRFIX_SCALABLE_VECTOR))
    type = ptrfix_element(type);
  ptrfix_see_type(type, all);
}

PTRFIX_INLINE struct LLVMOpaqueType *ptrfix_c_type(struct LLVMOpaqueType *type,
                                                   struct ptrfix_candidates *all) {
  ptrfix_see_type(type, all);
  return type;
}

PTRFIX_INLINE struct LLVMOpaqueValue *ptrfix_c_value(struct LLVMOpaqueValue *value,
                                                     struct ptrfix_candidates *all) {
  ptrfix_see_value(value, all);
  return value;
}

PTRFIX_INLINE int ptrfix_c_same(const char *site, const void *one, const void *other) {
  if (ptrfix_folder() && !*ptrfix_busy()) {
    int changes = one && other && one != other && ptrfix_kind(one) == PTRFIX_POINTER &&
                  ptrfix_kind(other) == PTRFIX_POINTER && ptrfix_space(one) == ptrfix_space(other);
    ptrfix_record(site, changes ? "other answer" : "same answer", changes ? one : 0, "");
    if (changes)
      ptrfix_record(site, "other answer", other, "");
  }
  return one == other;
}
#ifdef __cplusplus
}
#endif
#endif
