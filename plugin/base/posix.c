/* What platform.h declares, for systems with ELF. */
#include "platform.h"

#ifndef ON_WINDOWS

#include <link.h>
#include <locale.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    uintptr_t address;
    DataVisitor *visit;
    void *context;
} DataSearch;

static int search_object(struct dl_phdr_info *object, size_t size, void *data)
{
    (void)size;
    const DataSearch *search = data;
    bool holds_address = false;
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        holds_address |=
            segment->p_type == PT_LOAD && search->address - (object->dlpi_addr + segment->p_vaddr) < segment->p_memsz;
    }
    for (int i = 0; holds_address && i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        uintptr_t start = object->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_W))
            search->visit(start + segment->p_filesz, start + segment->p_memsz, search->context);
    }
    return holds_address;
}

void ods_visit_data_beside(const void *address, DataVisitor *visit, void *context)
{
    dl_iterate_phdr(search_object, &(DataSearch){(uintptr_t)address, visit, context});
}

/* Exit calls its handlers before destructors, and unloading calls them after. */
static atomic_bool is_exiting;
static void note_exit(void) { is_exiting = true; }
static void add_exit_handler(void) { (void)atexit(note_exit); }
bool ods_process_is_exiting(void) { return is_exiting; }

void ods_watch_exit(void)
{
    static Once once = NOT_YET;
    ods_run_once(&once, add_exit_handler);
}

void ods_release_pages(void *block, size_t bytes)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t skipped = (0 - (uintptr_t)block) % page;
    if (bytes > skipped) (void)madvise((char *)block + skipped, (bytes - skipped) / page * page, MADV_DONTNEED);
}

double ods_read_plain_number(char *text, char **rest)
{
    *rest = text;
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain) return 0;
    locale_t host = uselocale(plain);
    double number = strtod(text, rest);
    uselocale(host);
    freelocale(plain);
    return number;
}

void ods_mutex_lock(Mutex *mutex) { pthread_mutex_lock(mutex); }
bool ods_mutex_try_lock(Mutex *mutex) { return pthread_mutex_trylock(mutex) == 0; }
void ods_mutex_unlock(Mutex *mutex) { pthread_mutex_unlock(mutex); }
void ods_run_once(Once *once, void (*function)(void)) { pthread_once(once, function); }
uintptr_t ods_this_thread(void) { return (uintptr_t)pthread_self(); }
bool ods_thread_key_create(ThreadKey *key, void (*at_end)(void *)) { return pthread_key_create(key, at_end) == 0; }
bool ods_thread_key_set(ThreadKey key, void *value) { return pthread_setspecific(key, value) == 0; }
void ods_thread_key_delete(ThreadKey key) { pthread_key_delete(key); }
void ods_around_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void))
{
    pthread_atfork(before, in_parent, in_child);
}

#endif
