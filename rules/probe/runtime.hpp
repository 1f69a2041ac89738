#if defined(__cplusplus) && !defined(PTRFIX_CPP_RUNTIME_1)
#define PTRFIX_CPP_RUNTIME_1
extern "C++" {
namespace llvm {
class AllocaInst;
class GlobalValue;
class Type;
class Value;
}

/* A way's `llvm::name` is written `ptrfix_name`, so that it needs none of LLVM's headers. */
typedef llvm::AllocaInst ptrfix_AllocaInst;
typedef llvm::GlobalValue ptrfix_GlobalValue;
template <class To, class From> auto ptrfix_isa(From *value) -> decltype(To::classof(value)) {
  return To::classof(value);
}
template <class To, class From> auto ptrfix_cast(From *value) -> decltype(static_cast<const To *>(value)) {
  return static_cast<const To *>(value);
}
inline const void *ptrfix_candidate(llvm::Type *type) { return type; }

/* A way from an object to a type. It gives null where a class is incomplete, or the call would not
   compile for any other reason, so no candidate can break the build. */
#define PTRFIX_WAY(name, guard, result)                                                            \
  template <class Self, class Helper, class ptrfix_Type = llvm::Type>                              \
  auto name(int, Self &&ptrfix_self, Helper &&ptrfix_helper)                                       \
      -> decltype((guard) ? ptrfix_candidate(result) : nullptr) {                                  \
    return (guard) ? ptrfix_candidate(result) : nullptr;                                           \
  }                                                                                                \
  template <class Self, class Helper> const void *name(long, Self &&, Helper &&) { return nullptr; }

inline const void *ptrfix_address(const llvm::Value *value) { return value; }
inline const void *ptrfix_address(const llvm::Type *type) { return type; }
inline const void *ptrfix_address(const llvm::Type &type) { return &reinterpret_cast<const char &>(type); }
template <class T> auto ptrfix_handle(int, T &object) -> decltype(ptrfix_address(object)) {
  return ptrfix_address(object);
}
template <class T> const void *ptrfix_handle(long, T &) { return nullptr; }

template <class T> T ptrfix_value(T &&value, ptrfix_candidates *all) {
  if (all)
    ptrfix_see_value(ptrfix_handle(0, value), all);
  return static_cast<T &&>(value);
}

template <class T> T ptrfix_type(T &&type, ptrfix_candidates *all) {
  if (all)
    ptrfix_see_type(ptrfix_handle(0, type), all);
  return static_cast<T &&>(type);
}

template <class One, class Other> bool ptrfix_same(const char *site, One &&one, Other &&other) {
  ptrfix_c_same(site, ptrfix_handle(0, one), ptrfix_handle(0, other));
  return one == other;
}
}
#endif
