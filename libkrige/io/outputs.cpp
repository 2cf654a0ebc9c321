#include "libkrige/io/outputs.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <set>

#include "libkrige/core/error.hpp"
#include "libkrige/io/store/gis_edits.hpp"
#include "libkrige/io/store/store.hpp"
#include "libkrige/io/store/styles.hpp"
#include "libkrige/io/text.hpp"

namespace krige {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kStagingPrefix = ".krige-staging-";

[[noreturn]] void refuse_folder(const fs::path& folder, const std::string& reason) {
  throw Error("cannot write in {}: {}. Choose a folder that you can write to, with enough free space",
              folder.string(), reason);
}

void flush_to_disk(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const int failure = descriptor < 0 || fsync(descriptor) != 0 ? errno : 0;
  close(descriptor);
  // Some network file systems cannot flush a folder.
  if (failure != 0 && !fs::is_directory(path))
    refuse_folder(path.parent_path().parent_path(), std::strerror(failure));
}

std::vector<fs::path> files_in(const fs::path& folder) {
  std::error_code unlistable;
  return {fs::directory_iterator(folder, unlistable), fs::directory_iterator()};
}

}  // namespace

Outputs::Lock::Lock(const fs::path& path, bool wait)
    : descriptor_(open(path.c_str(), O_RDONLY | O_CLOEXEC)),
      held_(descriptor_ >= 0 && flock(descriptor_, wait ? LOCK_EX : LOCK_EX | LOCK_NB) == 0) {}

Outputs::Lock::~Lock() {
  if (descriptor_ >= 0) close(descriptor_);
}

Outputs::~Outputs() {
  std::error_code ignored;
  for (const fs::path& folder : hidden_folders_) fs::remove_all(folder, ignored);
  // Only empty folders go, and these are empty only if nothing was published.
  for (auto folder = made_folders_.rbegin(); folder != made_folders_.rend(); ++folder)
    fs::remove(*folder, ignored);
}

bool Outputs::is_protected(const fs::path& file) const {
  std::error_code absent;
  return std::ranges::any_of(protected_,
                             [&](const fs::path& input) { return fs::equivalent(input, file, absent); });
}

void Outputs::protect(const fs::path& input) {
  protected_.push_back(input);
  for (const Staged& staged : staged_) check_target(staged.target, staged.kind);
}

void Outputs::check_target(const fs::path& target, Kind kind) const {
  std::error_code absent;
  if (!fs::exists(target, absent)) return;
  if (!fs::is_regular_file(target))
    throw Error("{} is a folder or a device. Give a file's name", target.string());
  if (kind == Kind::new_project) {
    throw Error("{} is busy: another command has just started it. Try again", target.string());
  }
  // An input may be the open project, and closing a second handle on that would drop SQLite's locks.
  if (is_protected(target) || is_project(target)) {
    throw Error("{} is an input or a project, and is never overwritten. Choose another name",
                target.string());
  }
  if (const std::vector<std::string> layers = other_layers(target); !layers.empty()) {
    throw Error("{} holds other layers, which would be lost: {}. Choose another name", target.string(),
                listed(layers, 10));
  }
  if (!overwrite_)
    throw Error("{} already exists. Add --overwrite to replace it, or choose another name", target.string());
}

void Outputs::make_folders(const fs::path& folder) {
  std::error_code error;
  if (fs::is_directory(folder, error)) return;
  make_folders(folder.parent_path());
  if (fs::create_directory(folder, error)) made_folders_.push_back(folder);
  if (error) refuse_folder(folder, error == std::errc::file_exists ? "it is a file" : error.message());
}

fs::path Outputs::stage(const fs::path& target, Kind kind) {
  if (!target.has_filename()) throw Error("'{}' is not a file's name", target.string());
  check_target(target, kind);
  std::error_code error;
  const fs::path place = fs::weakly_canonical(fs::absolute(target), error);
  if (error) refuse_folder(target.parent_path(), error.message());
  if (std::ranges::find(staged_, place, &Staged::target) != staged_.end()) {
    throw UsageError("{} is named for two outputs. Give each its own name", target.string());
  }
  make_folders(place.parent_path());
  staged_.push_back({place, hidden_folder(place.parent_path()), kind});
  return staged_.back().folder / place.filename();
}

void Outputs::withdraw(const fs::path& draft) {
  std::erase_if(staged_, [&](const Staged& staged) { return staged.folder == draft.parent_path(); });
}

fs::path Outputs::hidden_folder(const fs::path& parent) {
  std::error_code error;
  const Lock no_other_command(parent, true);
  for (const fs::path& other : files_in(parent)) {
    // What a killed command left is no longer locked.
    if (other.filename().string().starts_with(kStagingPrefix) && Lock(other, false).is_held()) {
      fs::remove_all(other, error);
    }
  }
  std::string folder = parent / fmt::format("{}XXXXXX", kStagingPrefix);
  if (mkdtemp(folder.data()) == nullptr) refuse_folder(parent, std::strerror(errno));
  hidden_folders_.emplace_back(folder);
  locks_.emplace_back(folder, true);
  return folder;
}

void Outputs::discard(const fs::path& target) {
  if (!is_protected(target)) discarded_.push_back(target);
}

void Outputs::remove_side_cars(const fs::path& target) const {
  std::error_code absent;
  for (const char* suffix :
       {".aux.xml", ".ovr", ".ovr.aux.xml", ".msk", ".msk.ovr", "-journal", "-wal", "-shm"}) {
    const fs::path side_car = target.string() + suffix;
    if (!is_protected(side_car)) fs::remove(side_car, absent);
  }
  // These take the place of the extension, so they are known to be the target's only while it exists.
  const std::string extension = lower(target.extension().string());
  if (!fs::exists(target, absent) || !is_among(extension, ".shp .asc .bil .sdat")) return;
  const char* kinds =
      extension == ".shp" ? ".shx .dbf .prj .qpj .cpg .qix .sbn .sbx .fbn .fbx .ain .aih .shp.xml" : ".prj";
  const std::string stem = target.stem().string();
  for (const fs::path& file : files_in(target.parent_path())) {
    const std::string name = file.filename().string();
    if (name.starts_with(stem) && is_among(lower(name.substr(stem.size())), kinds) && !is_protected(file))
      fs::remove(file, absent);
  }
}

void Outputs::publish(const std::function<void()>& commit) {
  std::set<fs::path> folders;  // Sorted, so that two commands lock them in one order.
  for (const Staged& staged : staged_) {
    folders.insert(staged.target.parent_path());
    if (staged.kind == Kind::new_project) continue;
    for (const fs::path& file : files_in(staged.folder)) flush_to_disk(file);
  }
  std::list<Lock> no_other_command;
  for (const fs::path& folder : folders) no_other_command.emplace_back(folder, true);
  for (const Staged& staged : staged_) {
    check_target(staged.target, staged.kind);
    if (staged.kind == Kind::new_project) continue;
    for (const fs::path& file : files_in(staged.folder)) {
      const fs::path place = staged.target.parent_path() / file.filename();
      if (overwrite_ || place != style::side_car(staged.target) || !fs::exists(place)) {
        check_target(place, staged.kind);
      } else if (!style::is_ours(place)) {
        fs::remove(file);  // The user's own style waits for this raster.
      }
    }
  }
  commit();
  for (const Staged& staged : staged_) {
    if (staged.kind == Kind::new_project) flush_to_disk(staged.folder / staged.target.filename());
  }
  for (const fs::path& target : discarded_) {
    if (style::is_ours(style::side_car(target))) fs::remove(style::side_car(target));
  }
  for (const Staged& staged : staged_) {
    const std::vector<fs::path> files = files_in(staged.folder);
    if (!files.empty()) remove_side_cars(staged.target);
    for (const fs::path& file : files) fs::rename(file, staged.target.parent_path() / file.filename());
  }
  for (const fs::path& target : discarded_) {
    std::error_code absent;
    fs::remove(target, absent);
    remove_side_cars(target);
  }
  for (const fs::path& folder : folders) flush_to_disk(folder);
}

}  // namespace krige
