# The packages that the project needs, on Debian 12 or later and Ubuntu 24.04 or later.
# The other scripts here source this file.

build_packages=(
  cmake g++ ninja-build pkgconf
  libboost-dev libcli11-dev libcsv-dev libeigen3-dev libfmt-dev libgdal-dev libhwy-dev libicu-dev
  libnanoflann-dev libmagic-dev libopenmpi-dev libproj-dev libsqlite3-dev libxxhash-dev
  libjs-chart.js libjs-leaflet nlohmann-json3-dev openmpi-bin
)
python_packages=(pybind11-dev python3-dev python3-numpy)
test_packages=(
  "${python_packages[@]}" libboost-test-dev python3-gdal python3-jsonschema python3-pytest python3-sklearn
  chromium chromium-driver procps python3-selenium r-cran-gstat
)
packaging_packages=(ccache dpkg-dev file git man-db)
qgis_packages=(fonts-dejavu-core python3-qgis qgis qgis-providers)
lint_packages=(clang-format clang-tidy git libomp-dev mypy)
bench_packages=(chromium chromium-driver python3-selenium python3-sklearn r-cran-gstat time)
fuzz_packages=(clang libclang-rt-dev libomp-dev)
conda_packages=(
  cmake cxx-compiler ninja pkg-config
  cli11 eigen fmt icu libboost-devel libgdal-core libgdal-netcdf libhwy libmagic libsqlite nanoflann nlohmann_json proj xxhash
)
# Debian 13 lacks this, and the tests that compare with it are then skipped.
optional_packages=(r-cran-gstat)

# Installs those of the named packages that are missing.
install_packages() {
  local missing=() wanted=() as_root=() package
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update
  for package in "${missing[@]}"; do
    if [[ " ${optional_packages[*]} " == *" $package "* ]] && ! apt-get install -s "$package" &>/dev/null; then
      echo "This release has no $package, so it is left out." >&2
    else
      wanted+=("$package")
    fi
  done
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${wanted[@]}"
}
