/* What platform.h declares, for Windows. It needs no library of threads. */
#include "platform.h"

#ifdef ON_WINDOWS

#define WIN32_LEAN_AND_MEAN
#define NOGDI
#define NOUSER
#include <locale.h>
#include <stdatomic.h>
#include <string.h>
#include <windows.h>

/* ---- modules ---- */

static HMODULE module_at(const void *address)
{
    HMODULE module;
    DWORD flags = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
    return GetModuleHandleExW(flags, address, &module) ? module : NULL;
}

void ods_visit_data_beside(const void *address, DataVisitor *visit, void *context)
{
    const char *base = (const char *)module_at(address);
    if (!base) return;
    const IMAGE_NT_HEADERS *headers = (const void *)(base + ((const IMAGE_DOS_HEADER *)base)->e_lfanew);
    const IMAGE_SECTION_HEADER *section = IMAGE_FIRST_SECTION(headers);
    for (int i = 0; i < headers->FileHeader.NumberOfSections; i++, section++) {
        uintptr_t start = (uintptr_t)base + section->VirtualAddress;
        if (section->Characteristics & IMAGE_SCN_MEM_WRITE) visit(start, start + section->Misc.VirtualSize, context);
    }
}

AnyFunction *ods_function_beside(const void *address, const char *name)
{
    HMODULE module = module_at(address);
    return module ? (AnyFunction *)GetProcAddress(module, name) : NULL;
}

void ods_watch_exit(void) {}

/* A program's own destructors run only at exit. For a DLL, the loader knows. */
bool ods_process_is_exiting(void)
{
    static const char here = 0;
    if (module_at(&here) == GetModuleHandleW(NULL)) return true;
    AnyFunction *ask = (AnyFunction *)GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "RtlDllShutdownInProgress");
    return !ask || ((BOOLEAN(NTAPI *)(void))ask)();
}

/* The heap here gives back large free blocks by itself. */
void ods_release_pages(void *block, size_t bytes) { (void)block, (void)bytes; }

/* The locale cannot be set for one call, so the text takes the locale's point for a moment. */
double ods_read_plain_number(char *text, char **rest)
{
    char *point = strchr(text, '.');
    if (point) *point = *localeconv()->decimal_point;
    double number = strtod(text, rest);
    if (point) *point = '.';
    return number;
}

/* ---- locks ---- */

_Static_assert(sizeof(Mutex) == sizeof(SRWLOCK) && sizeof(Once) == sizeof(INIT_ONCE), "each is one pointer");

void ods_mutex_lock(Mutex *mutex) { AcquireSRWLockExclusive((SRWLOCK *)mutex); }
bool ods_mutex_try_lock(Mutex *mutex) { return TryAcquireSRWLockExclusive((SRWLOCK *)mutex); }
void ods_mutex_unlock(Mutex *mutex) { ReleaseSRWLockExclusive((SRWLOCK *)mutex); }

void ods_run_once(Once *once, void (*function)(void))
{
    BOOL is_first;
    if (!InitOnceBeginInitialize((INIT_ONCE *)once, 0, &is_first, NULL) || !is_first) return;
    function();
    InitOnceComplete((INIT_ONCE *)once, 0, NULL);
}

/* ---- threads ---- */

static _Atomic DWORD key_in_use = TLS_OUT_OF_INDEXES;
static void (*at_thread_end)(void *);

uintptr_t ods_this_thread(void) { return GetCurrentThreadId(); }

bool ods_thread_key_create(ThreadKey *key, void (*at_end)(void *))
{
    at_thread_end = at_end;
    key_in_use = *key = TlsAlloc();
    return *key != TLS_OUT_OF_INDEXES;
}

bool ods_thread_key_set(ThreadKey key, void *value) { return TlsSetValue(key, value); }

void ods_thread_key_delete(ThreadKey key)
{
    key_in_use = TLS_OUT_OF_INDEXES;
    TlsFree(key);
}

void *ods_thread_value(void)
{
    DWORD key = key_in_use;
    if (key == TLS_OUT_OF_INDEXES) return NULL;
    DWORD hosts_error = GetLastError();
    void *value = TlsGetValue(key);
    SetLastError(hosts_error);
    return value;
}

static void NTAPI note_thread_event(void *module, DWORD event, void *unused)
{
    (void)module, (void)unused;
    void *value = event == DLL_THREAD_DETACH ? ods_thread_value() : NULL;
    if (value) at_thread_end(value);
}

/* The loader calls what it finds in these sections, in a program or a DLL, for as long as that is loaded. */
__attribute__((section(".CRT$XLF"), used)) static const PIMAGE_TLS_CALLBACK thread_callback = note_thread_event;

/* Windows has no fork. */
void ods_around_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void))
{
    (void)before, (void)in_parent, (void)in_child;
}

#endif
