// Prints the manual page, krige(1), from the verbs' own declarations.

#include <algorithm>

#include "tools/krige/common_flags.hpp"

namespace krige::cli {
namespace {

std::string roff(const std::string& text) {
  std::string escaped = "\\&";  // So that a leading dot or quote is no request.
  for (const char letter : text) {
    switch (letter) {
      case '\\':
        escaped += "\\e";
        break;
      case '-':
        escaped += "\\-";
        break;
      case '\'':
        escaped += "\\(aq";
        break;
      case '\n':
        escaped += "\n.br\n\\&";
        break;
      default:
        escaped += letter;
    }
  }
  return escaped;
}

void print_flags(const std::vector<Flag>& flags) {
  for (const Flag& flag : flags) {
    fmt::print(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(flag.name), roff(flag.value_name), roff(flag.help));
  }
}

void print_verb(const Verb& verb) {
  std::string usage = "krige " + verb.name;
  std::vector<std::string> groups;
  for (const Flag& flag : verb.flags) {
    if (flag.is_required) usage += ' ' + flag.name + (flag.value_name.empty() ? "" : ' ' + flag.value_name);
    if (std::ranges::find(groups, flag.group) == groups.end()) groups.push_back(flag.group);
  }
  fmt::print(".SH {}\n{}.\n.PP\n\\fB{}\\fR [\\fIflags\\fR]\n.PP\nExample: {}\n", roff("krige " + verb.name),
             roff(verb.summary), roff(usage), roff(verb.example));
  for (const std::string& group : groups) {
    std::vector<Flag> flags = verb.flags;
    std::erase_if(flags, [&](const Flag& flag) { return flag.group != group; });
    fmt::print(".SS {}\n", roff(group));
    print_flags(flags);
  }
}

void print_manual() {
  fmt::print(R"(.\" -*- coding: UTF-8 -*-
.TH KRIGE 1 "" "libkrige {}"
.ad l
.nh
.SH NAME
krige \- kriging from samples to maps and drill plans
.SH SYNOPSIS
\fBkrige\fR \fIVERB\fR \fIPROJECT\fR [\fIflags\fR]
.SH DESCRIPTION
A project is one GeoPackage file, which holds samples, models and plans. The verbs are:
)",
             KRIGE_VERSION);
  const std::vector<Verb> verbs = all_verbs();
  for (const Verb& verb : verbs) fmt::print(".TP 15\n\\fB{}\\fR\n{}\n", roff(verb.name), roff(verb.summary));
  Verb any("", "", "");
  CommonFlags common;
  common.add_to(any);
  fmt::print(".SH FOR EVERY VERB\n");
  print_flags(any.flags);
  for (const Verb& verb : verbs) print_verb(verb);
  fmt::print(
      ".SH EXIT STATUS\n0 on success, 1 on failure, 2 on bad usage.\n"
      ".SH SEE ALSO\nThe tutorials and the reference in share/doc/libkrige/docs, under the same prefix.\n");
}

}  // namespace
}  // namespace krige::cli

int main() { krige::cli::print_manual(); }
