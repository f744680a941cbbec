// The line of the inspector for each attribute: its name, its control, its menu and its errors.
#pragma once

#include "tools/view/value_widgets.hpp"

namespace mote::tools::edit {

class FieldRows {
 public:
  explicit FieldRows(Bench& bench) : bench_(bench) {}

  void show(const Address& address, const Field& field);
  // When the text changes by other means.
  void stop_typing() { typing_.reset(); }

 private:
  struct Typing {
    ImGuiID row = 0;
    std::string text;
    std::string original;
    bool was_written = false;
    std::optional<Span> selection;  // until the field has taken the keys
    bool is_new = true;
  };

  void show_value(const Address& address, const Field& field, const Value& value,
                  std::optional<Span> fault);
  void show_typing(const Address& address, const Field& field);
  void show_choices(const Address& address, const Field& field);
  void show_menu(const Address& address, const Field& field, const Value& value, std::size_t key);
  void start_typing(const Field& field, Span selection);
  void set(const Address& address, const Field& field, const std::string& text);
  void unset(const Address& address, const Field& field);
  void splice(const Address& address, const Field& field, Splices splices);

  Bench& bench_;
  Hold hold_;
  ImGuiID row_ = 0;  // that is being shown
  std::optional<Typing> typing_;
};

// The tables' Markdown, as a tooltip.
std::string plain_help(std::string_view help);

// Those that are about the element and none of its attributes, or about that one.
void show_problems_of(const Workspace& workspace, const Address& address,
                      std::string_view attribute = {});

}  // namespace mote::tools::edit
