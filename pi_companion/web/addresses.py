"""Where the page can be reached, and under which names it may be opened."""

import contextlib
import ipaddress
import re
import socket
import struct
import sys
from collections.abc import Iterable

EVERYWHERE = ("", "0.0.0.0", "::")
SIOCGIFADDR = 0x8915
HOST_HEADER = re.compile(r"(?:\[(?P<v6>[0-9a-f:.]+)\]|(?P<name>[a-z0-9_.-]+))(?::[0-9]{1,5})?")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def authority(host: str, port: int) -> str:
    name = f"[{host}]" if ":" in host else host
    return name if port == 80 else f"{name}:{port}"


def reachable_at(host: str, port: int) -> tuple[str, ...]:
    """What to type into a browser, best first."""
    hosts = [*_own_addresses(), f"{_machine()}.local"] if host in EVERYWHERE else [host]
    return tuple(authority(each, port) for each in hosts)


def is_ours(header: str, names: Iterable[str]) -> bool:
    """Whether a Host header means this machine. A foreign site can point its name at us, but not own an address."""
    found = HOST_HEADER.fullmatch(header.lower())
    if found is None:
        return False
    host = (found["v6"] or found["name"]).rstrip(".")
    with contextlib.suppress(ValueError):
        ipaddress.ip_address(host)
        return True
    own = ("localhost", socket.gethostname(), _machine(), f"{_machine()}.local", *names)
    return host in {name.lower().rstrip(".") for name in own}


def _machine() -> str:
    return socket.gethostname().partition(".")[0].lower()


def _own_addresses() -> list[str]:
    # The kernel is asked, since a name look-up can block for seconds, and gives 127.0.1.1 on a Pi.
    if sys.platform != "linux":
        return []
    import fcntl

    found = []
    with contextlib.suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as handle:
        for _index, interface in socket.if_nameindex():
            with contextlib.suppress(OSError):  # An interface that is down has no address.
                answer = fcntl.ioctl(handle, SIOCGIFADDR, struct.pack("256s", interface.encode()))
                found.append(ipaddress.IPv4Address(answer[20:24]))
    return [str(each) for each in sorted(found, key=lambda each: each.is_link_local) if not each.is_loopback]
