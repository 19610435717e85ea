#!/usr/bin/env bash
# fetch_sources.sh FOLDER PACKAGE...: unpacks Debian's source packages, with their patches, as FOLDER/PACKAGE.
set -euo pipefail
folder=$1
shift
mkdir -p "$folder/lists/partial"
apt=(apt-get -qq -o Dir::Etc::sourcelist="$folder/sources.list" -o Dir::Etc::sourceparts=/dev/null
  -o Dir::State::lists="$folder/lists" -o Dir::Cache="$folder" -o APT::Sandbox::User="$(id -un)")
updated=
for package in "$@"; do
  [ -d "$folder/$package" ] && continue
  if [ -z "$updated" ]; then
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Origin: Debian' | sort -u >"$folder/sources.list"
    "${apt[@]}" update >&2
    updated=yes
  fi
  rm -rf "$folder/download"
  mkdir "$folder/download"
  cd "$folder/download"
  if [ "$package" = openvdb ]; then # its makers' archive builds as it is
    "${apt[@]}" source --tar-only "$package" >&2
    tar -xf ./*.orig.tar.*
  else
    "${apt[@]}" source "$package" >&2
  fi
  mv ./*/ "$folder/$package"
done
