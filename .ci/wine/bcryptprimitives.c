// Fills two gaps of Wine 8. Every Rust program loads a library of this name, which Wine 8 lacks.
#include <windows.h>
#include <ntsecapi.h>
#include <winternl.h>

// The one function that Rust wants of the library.
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T length) {
    return RtlGenRandom(bytes, length);
}

// Wine's GetFinalPathNameByHandleW fails on a long path, for want of a larger buffer.
static DWORD WINAPI final_path(HANDLE file, WCHAR *path, DWORD room, DWORD flags) {
    DWORD length = GetFinalPathNameByHandleW(file, path, room, flags);
    if (length || flags || GetLastError() != ERROR_MORE_DATA) return length;
    struct { UNICODE_STRING name; WCHAR text[4096]; } found;
    if (NtQueryObject(file, ObjectNameInformation, &found, sizeof found, NULL)) return 0;
    length = found.name.Length / sizeof(WCHAR);
    if (length >= room) return length + 1;
    memcpy(path, found.name.Buffer, found.name.Length);
    path[1] = '\\'; // The kernel's \??\ is a program's \\?\ prefix.
    path[length] = 0;
    return length;
}

// Puts `final_path` in that function's place among the program's imports.
BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void *reserved) {
    if (reason != DLL_PROCESS_ATTACH) return TRUE;
    void *wines = GetProcAddress(GetModuleHandleA("kernel32"), "GetFinalPathNameByHandleW");
    char *program = (char *)GetModuleHandleA(NULL);
    IMAGE_NT_HEADERS *headers = (void *)(program + ((IMAGE_DOS_HEADER *)program)->e_lfanew);
    IMAGE_DATA_DIRECTORY imports = headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IAT];
    void **slots = (void **)(program + imports.VirtualAddress);
    for (DWORD i = 0, old; i < imports.Size / sizeof *slots; i++) {
        if (slots[i] != wines) continue;
        VirtualProtect(slots + i, sizeof *slots, PAGE_READWRITE, &old);
        slots[i] = final_path;
    }
    return TRUE;
}
