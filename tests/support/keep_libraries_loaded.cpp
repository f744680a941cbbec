// The `sanitize` preset links this into every program. Once a GL driver is unloaded, what its
// globals held looks leaked, and no suppression can name the driver.
extern "C" int dlclose(void* /*library*/) { return 0; }
