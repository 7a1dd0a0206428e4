"""The structures and calls of Windows that an AppContainer takes, under Microsoft's names."""

import ctypes
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from ctypes import Structure, byref, c_size_t, c_void_p, sizeof
from ctypes.wintypes import DWORD, HANDLE, LPWSTR, WORD
from functools import cache
from typing import Any

assert sys.platform == "win32"

kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)
advapi32 = ctypes.WinDLL("advapi32", use_last_error=True)

READ_AND_RUN = 0x1200A9  # FILE_GENERIC_READ | FILE_GENERIC_EXECUTE
MODIFY = 0x1301BF  # Those, FILE_GENERIC_WRITE and DELETE.
SE_GROUP_ENABLED = 0x4
CREATE_SUSPENDED = 0x4
CREATE_UNICODE_ENVIRONMENT = 0x400
EXTENDED_STARTUPINFO_PRESENT = 0x80000
PROC_THREAD_ATTRIBUTE_HANDLE_LIST = 0x20002
PROC_THREAD_ATTRIBUTE_SECURITY_CAPABILITIES = 0x20009
SE_FILE_OBJECT = 1
DACL_SECURITY_INFORMATION = 0x4
GRANT_ACCESS = 1
SUB_CONTAINERS_AND_OBJECTS_INHERIT = 0x3
SDDL_REVISION_1 = 1


class SID_AND_ATTRIBUTES(Structure):
    _fields_ = [("Sid", c_void_p), ("Attributes", DWORD)]


class SECURITY_CAPABILITIES(Structure):
    _fields_ = [
        ("AppContainerSid", c_void_p),
        ("Capabilities", ctypes.POINTER(SID_AND_ATTRIBUTES)),
        ("CapabilityCount", DWORD),
        ("Reserved", DWORD),
    ]


class STARTUPINFOEXW(Structure):
    _fields_ = [
        ("cb", DWORD),
        ("unused_texts", LPWSTR * 3),  # From lpReserved to lpTitle.
        ("unused_numbers", DWORD * 7),  # From dwX to dwFillAttribute.
        ("dwFlags", DWORD),
        ("wShowWindow", WORD),
        ("cbReserved2", WORD),
        ("lpReserved2", c_void_p),
        ("hStdInput", HANDLE),
        ("hStdOutput", HANDLE),
        ("hStdError", HANDLE),
        ("lpAttributeList", c_void_p),
    ]


class PROCESS_INFORMATION(Structure):
    _fields_ = [
        ("hProcess", HANDLE),
        ("hThread", HANDLE),
        ("dwProcessId", DWORD),
        ("dwThreadId", DWORD),
    ]


class EXPLICIT_ACCESS_W(Structure):
    """With its TRUSTEE_W laid out inside it. Left at 0, that says that `ptstrName` is a SID."""

    _fields_ = [
        ("grfAccessPermissions", DWORD),
        ("grfAccessMode", DWORD),
        ("grfInheritance", DWORD),
        ("pMultipleTrustee", c_void_p),
        ("MultipleTrusteeOperation", DWORD),
        ("TrusteeForm", DWORD),
        ("TrusteeType", DWORD),
        ("ptstrName", c_void_p),
    ]


def check(has_succeeded: int) -> None:
    if not has_succeeded:
        raise ctypes.WinError(ctypes.get_last_error())


@cache
def sid(text: str) -> c_void_p:
    check(advapi32.ConvertStringSidToSidW(text, byref(made := c_void_p())))
    return made


@contextmanager
def new_container(name: str) -> Iterator[str]:
    """Yield its SID. It is deleted again if the block fails."""
    made, text = c_void_p(), LPWSTR()
    ctypes.OleDLL("userenv").CreateAppContainerProfile(name, name, name, None, 0, byref(made))
    try:
        check(advapi32.ConvertSidToStringSidW(made, byref(text)))
        yield str(text.value)
    except BaseException:
        delete_container(name)
        raise
    finally:
        advapi32.FreeSid(made)
        kernel32.LocalFree(text)


def delete_container(name: str) -> None:
    ctypes.WinDLL("userenv").DeleteAppContainerProfile(name)


def grant(path: str, trustee: str, rights: int, is_inherited: bool) -> None:
    """Add to the path's permissions, unless they name that SID: a large folder takes seconds."""
    what = path, SE_FILE_OBJECT, DACL_SECURITY_INFORMATION, None, None
    descriptor, old, new, text = c_void_p(), c_void_p(), c_void_p(), LPWSTR()
    try:
        _check_code(advapi32.GetNamedSecurityInfoW(*what, byref(old), None, byref(descriptor)))
        check(
            advapi32.ConvertSecurityDescriptorToStringSecurityDescriptorW(
                descriptor, SDDL_REVISION_1, DACL_SECURITY_INFORMATION, byref(text), None
            )
        )
        if not old or f";{trustee})" in str(text.value):  # With no list, all may do anything.
            return
        inheritance = SUB_CONTAINERS_AND_OBJECTS_INHERIT if is_inherited else 0
        entry = EXPLICIT_ACCESS_W(rights, GRANT_ACCESS, inheritance, ptstrName=sid(trustee))
        _check_code(advapi32.SetEntriesInAclW(1, byref(entry), old, byref(new)))
        _check_code(advapi32.SetNamedSecurityInfoW(*what, new, None))
    finally:
        for allocated in (descriptor, new, text):
            kernel32.LocalFree(allocated)


@contextmanager
def attribute_list(attributes: Mapping[int, Any]) -> Iterator[int]:
    """Yield its address."""
    size = c_size_t()
    kernel32.InitializeProcThreadAttributeList(None, len(attributes), 0, byref(size))
    made = ctypes.create_string_buffer(size.value)
    check(kernel32.InitializeProcThreadAttributeList(made, len(attributes), 0, byref(size)))
    try:
        for attribute, value in attributes.items():
            terms = c_size_t(attribute), byref(value), c_size_t(sizeof(value))
            check(kernel32.UpdateProcThreadAttribute(made, 0, *terms, None, None))
        yield ctypes.addressof(made)
    finally:
        kernel32.DeleteProcThreadAttributeList(made)


def _check_code(error: int) -> None:
    if error:
        raise ctypes.WinError(error)
