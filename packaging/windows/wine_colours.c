/* For check.sh alone. Qt asks Windows's UISettings for the accent colour, and stops if there is
   none, as in Wine 8. This is the least of that class that answers. */
#include <windows.h>

typedef struct { void **methods; } Object;

static HRESULT query(Object *self, const GUID *wanted, Object **out) { *out = self; return S_OK; }
static ULONG count(Object *self) { return 1; }

static HRESULT get_colour(Object *self, int which, BYTE argb[4]) {
    static const BYTE white[] = {255, 255, 255, 255}, black[] = {255, 0, 0, 0}, blue[] = {255, 0, 120, 215};
    memcpy(argb, which == 0 ? white : which == 1 ? black : blue, 4);
    return S_OK;
}
static Object settings = {(void *[]){query, count, count, NULL, NULL, NULL, get_colour}};

static HRESULT activate(Object *self, Object **out) { *out = &settings; return S_OK; }
static Object factory = {(void *[]){query, count, count, NULL, NULL, NULL, activate}};

__declspec(dllexport) HRESULT DllGetActivationFactory(void *name, Object **out) {
    *out = &factory;
    return S_OK;
}
