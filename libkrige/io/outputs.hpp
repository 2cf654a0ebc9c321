#pragma once

#include <filesystem>
#include <functional>
#include <list>
#include <vector>

namespace krige {

/// Files that appear whole and together, or not at all. Each is written in a hidden folder beside its
/// place, and renamed into it. Without `publish`, nothing is left behind and nothing old is touched.
class Outputs {
 public:
  enum class Kind {
    output,
    new_project  ///< Never replaces anything, and is complete only once `commit` has run.
  };

  explicit Outputs(bool overwrite) : overwrite_(overwrite) {}
  Outputs(const Outputs&) = delete;
  Outputs& operator=(const Outputs&) = delete;
  ~Outputs();

  /// No output may take this file's place, whether it was staged before or is staged later.
  void protect(const std::filesystem::path& input);

  /// Checks that `target` may be written, makes its folder, and gives the path to write to. That has the
  /// same file name, and side-car files written beside it are published too.
  std::filesystem::path stage(const std::filesystem::path& target, Kind kind = Kind::output);

  /// Takes back a path that `stage` gave, so that nothing of it is published.
  void withdraw(const std::filesystem::path& draft);

  /// Makes a folder that lasts as long as this does. What is in it is never published.
  std::filesystem::path hidden_folder(const std::filesystem::path& parent);

  /// Removes an earlier output, with its side-cars, on publishing.
  void discard(const std::filesystem::path& target);

  /// Flushes the files to disk, makes the last checks, calls `commit`, and moves the files into place.
  void publish(const std::function<void()>& commit);

 private:
  /// An open file or folder, locked for as long as this lives.
  class Lock {
   public:
    Lock(const std::filesystem::path& path, bool wait);
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;
    ~Lock();
    [[nodiscard]] bool is_held() const { return held_; }

   private:
    int descriptor_;
    bool held_;
  };
  struct Staged {
    std::filesystem::path target, folder;
    Kind kind;
  };

  void check_target(const std::filesystem::path& target, Kind kind) const;
  void make_folders(const std::filesystem::path& folder);
  [[nodiscard]] bool is_protected(const std::filesystem::path& file) const;
  void remove_side_cars(const std::filesystem::path& target) const;

  bool overwrite_;
  std::vector<std::filesystem::path> protected_, made_folders_, hidden_folders_, discarded_;
  std::vector<Staged> staged_;
  std::list<Lock> locks_;
};

}  // namespace krige
