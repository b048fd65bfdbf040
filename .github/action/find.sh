#!/usr/bin/env bash
# Finds the binary: the caller's, or the archive of the release that the action's ref names. Otherwise it asks for a build.
set -euo pipefail

if [[ -n $BINARY ]]; then
  found=$(command -v -- "$BINARY") || {
    echo "::error title=skilldrill::the input binary names no program"
    exit 2
  }
  echo "binary=$(cd "$(dirname "$found")" && pwd)/$(basename "$found")" >>"$GITHUB_OUTPUT"
  exit
fi

case $RUNNER_OS in
  Windows) os=windows suffix=.exe format=zip ;;
  macOS) os=darwin suffix='' format=tar.gz ;;
  *) os=linux suffix='' format=tar.gz ;;
esac
case $RUNNER_ARCH in
  X64) arch=amd64 ;;
  ARM64) arch=arm64 ;;
  *) arch=other ;;
esac
name=skilldrill_${REF//[^0-9A-Za-z.+-]/-}_${os}_$arch
home=$RUNNER_TEMP/skilldrill
binary=$home/$name/skilldrill$suffix
mkdir -p "$home"
cd "$home"
echo "binary=$binary" >>"$GITHUB_OUTPUT"

if [[ -x $binary ]]; then
  exit # an earlier step of the job installed it
fi
# The token is for the job's own server, and gh would otherwise send it to github.com.
export GH_HOST=${GH_HOST:-${GITHUB_SERVER_URL#*://}}
if [[ ! $REF =~ ^v[0-9]+\.[0-9]+\.[0-9]+ ]] ||
  ! gh release download "$REF" --repo "$REPOSITORY" --pattern "$name.$format" --pattern checksums.txt --clobber ||
  [[ ! -f $name.$format ]]; then
  echo "build=true" >>"$GITHUB_OUTPUT"
  exit
fi
sum=$(if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi <"$name.$format")
if ! grep -qxF "${sum%% *}  $name.$format" checksums.txt; then
  echo "::error title=skilldrill::$name.$format does not match its checksum"
  exit 1
fi
if [[ $format == zip ]]; then unzip -q "$name.zip"; else tar -xzf "$name.tar.gz"; fi
