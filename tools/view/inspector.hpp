// The list of emitters, and a card for each op of the one that is picked.
#pragma once

#include "tools/view/field_rows.hpp"

namespace mote::tools::edit {

class Inspector {
 public:
  explicit Inspector(Bench& bench) : bench_(bench), rows_(bench) {}

  void show_list();
  void show_selected();
  // The popup named "add", of what can go inside the element.
  void show_add_menu(const Address& holder);

  // Whether it had a card when they were last shown.
  [[nodiscard]] bool has_shown(const Address& address) const;
  void stop_typing() { rows_.stop_typing(); }

 private:
  void show_line(const Address& address, const std::string& title);
  void show_card(const Address& address);
  void show_header(const Address& address, bool& is_open, bool& shows_all);
  void show_template_of(const Address& use);
  void take_actions(const Address& address, const std::string& title);
  void move(const Address& address, std::size_t place);
  void remove(const Address& address);
  void follow(const Address& address);
  [[nodiscard]] ImU32 ink_for(const Address& address) const;

  Bench& bench_;
  FieldRows rows_;
  std::vector<Address> shown_;
  std::vector<Address> open_templates_;  // around the card that is being shown
  Address dragged_;
  std::string filter_;
};

}  // namespace mote::tools::edit
