"""A small FFmpeg under the LGPL, in place of the one in PyAV's wheel.

The wheel's links x264 and x265, which are under the GPL. Ours only reads sound. Its libraries take
the file names of the wheel's, so PyAV's own modules load them unchanged.
"""

import hashlib
import os
import platform
import re
import shlex
import shutil
import sys
import tarfile
import tempfile
import urllib.request
from pathlib import Path

from installers.target import OLDEST_MACOS
from installers.tools import CACHE, run

VERSION = "8.1.2"
_SHA256 = "464beb5e7bf0c311e68b45ae2f04e9cc2af88851abb4082231742a74d97b524c"
_LIBRARIES = ("avcodec", "avdevice", "avfilter", "avformat", "avutil", "swresample", "swscale")
_NEWEST_GLIBC = (2, 35)
"""Ubuntu 22.04's."""

DEMUXERS = (
    *("aac", "ac3", "aiff", "amr", "ape", "asf", "au", "avi", "caf", "dss", "eac3", "flac", "flv"),
    *("matroska", "mov", "mp3", "mpegps", "mpegts", "nistsphere", "ogg", "w64", "wav", "wv"),
    # These are never opened: they recognise the tracks that an MPEG or WAV file leaves unnamed.
    *("dts", "h264", "hevc", "loas", "m4v", "mpegvideo", "spdif", "truehd"),
)
# A video's first picture is timed from its packets, which some containers leave to the parser.
_PICTURE_PARSERS = ("h263", "h264", "hevc", "mpeg4video", "mpegvideo", "vc1")
_SOUND_PARSERS = (
    *("aac", "aac_latm", "ac3", "adx", "amr", "cook", "dca", "dvaudio", "flac", "g723_1", "g729"),
    *("gsm", "mlp", "mpegaudio", "opus", "sipr", "tak", "vorbis"),
)
_EVERYWHERE = (
    *("--enable-shared", "--disable-static", "--disable-programs", "--disable-doc"),
    *("--disable-autodetect", "--disable-network", "--disable-everything", "--disable-debug"),
    *("--disable-unstable", "--disable-iamf", "--optflags=-O2"),
    f"--enable-demuxer={','.join(DEMUXERS)}",
    f"--enable-parser={','.join(_SOUND_PARSERS + _PICTURE_PARSERS)}",
)
_BY_SYSTEM = {
    # Hides from configure the one function that would need glibc 2.36.
    "linux": ("--extra-cflags=-Darc4random_buf=too_new",),
    "windows": ("--target-os=mingw32", "--arch=x86_64", "--extra-ldflags=-static"),
    "macos": (
        "--install-name-dir=@loader_path",
        f"--extra-cflags=-mmacosx-version-min={OLDEST_MACOS}",
        f"--extra-ldflags=-mmacosx-version-min={OLDEST_MACOS}",
    ),
}


def replace_ffmpeg(system: str, site_packages: Path, licences: Path) -> None:
    folder = site_packages / ("av/.dylibs" if system == "macos" else "av.libs")
    names = {library: _name_in_wheel(folder, library) for library in _LIBRARIES}
    built = _built(system, names)
    shutil.rmtree(folder)
    shutil.copytree(built / "libraries", folder)
    shutil.copytree(built / "licence", licences / "ffmpeg", dirs_exist_ok=True)
    shutil.copy(_source(), licences / "ffmpeg")


def _name_in_wheel(folder: Path, library: str) -> str:
    (path,) = folder.glob(f"*{library}[-.]*")
    return path.name


def _built(system: str, names: dict[str, str]) -> Path:
    options = [*_EVERYWHERE, *_BY_SYSTEM[system]]
    if system == "windows" and sys.platform != "win32":
        options.append("--cross-prefix=x86_64-w64-mingw32-")
    recipe = hashlib.sha256(repr((_SHA256, platform.machine(), options, names)).encode())
    built = CACHE / f"ffmpeg-{system}-{recipe.hexdigest()[:12]}"
    if built.exists():
        return built
    if system != "windows" and system != {"darwin": "macos"}.get(sys.platform, sys.platform):
        raise SystemExit(f"FFmpeg for {system} can only be compiled on {system}.")
    source = _source()
    with tempfile.TemporaryDirectory() as scratch:
        tree, result = Path(scratch) / f"ffmpeg-{VERSION}", Path(scratch) / "result"
        with tarfile.open(source) as archive:
            # The archive was checked against its pinned hash.
            archive.extraction_filter = lambda member, _: member
            archive.extractall(scratch)
        _compile(tree, options, names, result)
        if system == "linux":
            _check_glibc(result / "libraries")
        # Whole or not at all, though scratch may lie on another disk.
        arriving = built.with_name(f"{built.name}.{os.getpid()}")
        shutil.copytree(result, arriving).rename(built)
    return built


def _compile(tree: Path, options: list[str], names: dict[str, str], result: Path) -> None:
    configure = ["sh", "configure", *options, f"--enable-decoder={','.join(_sound_decoders(tree))}"]
    make = ["make", "SLIBNAME_WITH_MAJOR=$(NAME_OF_$(NAME))"]
    make += [f"NAME_OF_{library}={name}" for library, name in names.items()]
    run(*configure, cwd=tree)
    run(*make, "-s", f"-j{os.cpu_count()}", cwd=tree, env={"LD_RUN_PATH": "$ORIGIN"})
    (result / "libraries").mkdir(parents=True)
    for library, name in names.items():
        shutil.copy(tree / f"lib{library}" / name, result / "libraries")
    (result / "licence").mkdir()
    for name in ("COPYING.LGPLv2.1", "LICENSE.md"):
        shutil.copy(tree / name, result / "licence")
    (result / "licence" / "BUILD.txt").write_text(
        f"FFmpeg {VERSION}, under the LGPL 2.1 or later, compiled from the unchanged source beside "
        "this file.\nYou may replace its libraries, which lie beside PyAV, with your own. "
        f"They were made with:\n\n{shlex.join(configure)}\n\n{shlex.join(make)}\n",
        encoding="utf-8",
    )


def _sound_decoders(tree: Path) -> list[str]:
    """All that FFmpeg has of its own, since a video may hold any of them."""
    codecs = (tree / "libavcodec" / "allcodecs.c").read_text(encoding="utf-8")
    sound = codecs[codecs.index("/* audio codecs */") : codecs.index("/* subtitles */")]
    return re.findall(r"ff_(\w+)_decoder;", sound)


def _check_glibc(libraries: Path) -> None:
    for library in libraries.iterdir():
        wanted = re.findall(rb"GLIBC_(\d+)\.(\d+)", library.read_bytes())
        if any((int(major), int(minor)) > _NEWEST_GLIBC for major, minor in wanted):
            raise SystemExit(
                f"{library.name} would not load on Ubuntu 22.04, as this machine's C library is "
                "too new. Build on Debian 12 or Ubuntu 22.04."
            )


def _source() -> Path:
    path = CACHE / f"ffmpeg-{VERSION}.tar.xz"
    if path.exists() and hashlib.sha256(path.read_bytes()).hexdigest() == _SHA256:
        return path
    faults = []
    for address in _addresses():
        try:
            with urllib.request.urlopen(address, timeout=60) as response:
                content = response.read()
        except OSError as error:
            faults.append(f"{address}: {error}")
            continue
        if hashlib.sha256(content).hexdigest() == _SHA256:
            CACHE.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            return path
        faults.append(f"{address}: not the pinned file")
    raise SystemExit("\n".join([f"Could not fetch FFmpeg's source. Put it at {path}.", *faults]))


def _addresses() -> list[str]:
    """A machine that builds behind a Debian mirror finds upstream's own archive there."""
    mirrors = []
    if shutil.which("apt-get"):
        listing = run("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian")
        mirrors = listing.split()
    in_pool = f"pool/main/f/ffmpeg/ffmpeg_{VERSION}.orig.tar.xz"
    upstream = f"https://ffmpeg.org/releases/ffmpeg-{VERSION}.tar.xz"
    return [*(mirror + in_pool for mirror in sorted(set(mirrors))), upstream]
