// The host may exit while other threads build or run kernels, and LLVM has hundreds of static objects that they use.
// So the library, which is never unloaded, runs no destructors at exit: the linker sends their registration here.

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): --wrap dictates the name.
extern "C" int __wrap___cxa_atexit(void (* /*destructor*/)(void*), void* /*object*/, void* /*library*/) { return 0; }
