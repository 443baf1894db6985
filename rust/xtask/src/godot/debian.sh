#!/usr/bin/env bash
# Unpacks Debian testing's Godot 4 (editor, export templates, software GL and Vulkan, and a
# virtual display for rendered tests) into a private folder. The launchers are in its bin/.
# Debian 12 and 13 carry only Godot 3. Needs no root and leaves the host's packages alone.
#
#   debian.sh DIR
set -euo pipefail

dir=$1
mkdir -p "$dir"
dir=$(cd "$dir" && pwd)
apt=$dir/apt root=$dir/root

download() {
    rm -rf "$apt"
    mkdir -p "$apt"/{lists/partial,cache/archives/partial,parts}
    : >"$apt/status" # an empty status makes apt fetch the whole dependency closure, libc included
    local private=(-o "Dir::State::Lists=$apt/lists" -o "Dir::State::status=$apt/status" -o "Dir::Cache=$apt/cache")

    apt-get "${private[@]}" update -qq || true # the host's own sources name its Debian mirror
    local mirror
    mirror=$(apt-get "${private[@]}" indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
    [[ -n $mirror ]] || { echo "This host's apt sources name no Debian mirror"; exit 1; }

    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror ${DEBIAN_SUITE:-forky} main" >"$apt/sources.list"
    private+=(-o "Dir::Etc::sourcelist=$apt/sources.list" -o "Dir::Etc::sourceparts=$apt/parts")
    apt-get "${private[@]}" update -qq
    apt-get "${private[@]}" install -y -q --download-only --no-install-recommends \
        godot godot-template-release godot-template-debug patchelf \
        libgl1 libegl1 libglx-mesa0 libgl1-mesa-dri libvulkan1 mesa-vulkan-drivers \
        xvfb x11-xkb-utils xkb-data libxcursor1 libxi6 libxinerama1 libxrandr2 libxkbcommon0
}

# Points the programs at their own loader and libraries. RPATH, unlike LD_LIBRARY_PATH,
# does not leak into the host programs that Godot starts; a library's RUNPATH would hide it.
relocate() {
    local lib loader
    lib=$(echo "$root"/usr/lib/*-linux-gnu)
    loader=$(echo "$lib"/ld-linux-*.so.?)
    local patchelf=("$loader" --library-path "$lib" "$root/usr/bin/patchelf")
    for library in "$lib"/*.so.*; do
        [[ -L $library || -z $("${patchelf[@]}" --print-rpath "$library" 2>/dev/null) ]] ||
            "${patchelf[@]}" --remove-rpath "$library"
    done
    # Xvfb runs xkbcomp from a folder that is compiled in. With that name blanked, it searches PATH.
    sed -i 's|\x00/usr/bin\x00|\x00\x00usr/bin\x00|' "$root/usr/bin/Xvfb"
    for program in godot-template-release godot-template-debug godot Xvfb xkbcomp; do
        "${patchelf[@]}" --set-interpreter "$loader" --force-rpath --set-rpath "$lib:$lib/pulseaudio" "$root/usr/bin/$program"
    done
    mkdir -p "$dir/bin"
    ln -sf "$root/usr/bin/xkbcomp" "$dir/bin/xkbcomp"
    cat >"$dir/bin/Xvfb" <<EOF
#!/bin/sh
PATH="$dir/bin:\$PATH" exec "$root/usr/bin/Xvfb" -xkbdir "$root/usr/share/X11/xkb" "\$@"
EOF
    cat >"$dir/bin/godot" <<EOF
#!/bin/sh
export VK_DRIVER_FILES="\${VK_DRIVER_FILES:-$(echo "$root"/usr/share/vulkan/icd.d/lvp_icd*.json)}"
exec "$root/usr/bin/godot" "\$@"
EOF
    chmod +x "$dir/bin/godot" "$dir/bin/Xvfb"
}

download
rm -rf "$root" "$dir/bin"
echo "Unpacking..."
for deb in "$apt"/cache/archives/*.deb; do dpkg-deb -x "$deb" "$root"; done
rm -rf "$apt"
relocate
