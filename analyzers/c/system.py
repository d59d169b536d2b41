"""The headers of the C and C++ standards, POSIX, and the common platforms."""

import re

_HEADERS = frozenset(
    """aio alloca assert byteswap complex conio cpuid crtdbg ctype direct dirent dlfcn elf endian err errno execinfo
    fcntl features fenv float fnmatch ftw getopt glob grp iconv ifaddrs intrin inttypes io iso646 langinfo libgen
    limits link locale malloc math memory mqueue netdb paths poll process pthread pty pwd regex resolv sched search
    semaphore setjmp shlobj signal spawn stdalign stdarg stdatomic stdbit stdbool stdckdint stddef stdint stdio stdlib
    stdnoreturn string strings sysexits syslog tchar termios tgmath threads time uchar ucontext unistd utime wchar
    wctype windows winsock2 wordexp ws2tcpip""".split()  # noqa: SIM905
)
_PLATFORM = re.compile(r"(?:sys|arpa|netinet6?|linux|asm|bits|mach|mach-o|machine)/|net/if|\w+intrin\.h$|[a-z_]+$")


def is_standard(name: str) -> bool:
    """Tell whether a name means the system's header, whatever the repository holds."""
    return name.lower().endswith(".h") and name[:-2].lower() in _HEADERS


def is_platform(name: str) -> bool:
    """Tell whether a name means the system's header unless the build says otherwise. C++'s have no extension."""
    return _PLATFORM.match(name) is not None
