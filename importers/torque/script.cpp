#include "importers/torque/script.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "importers/common/limits.hpp"

namespace mote::importer::torque {
namespace {

class ScriptReader {
 public:
  ScriptReader(const SourceFile& file, Variables& variables)
      : lexer_(file.text, &file), variables_(variables) {}

  Script read() {
    std::erase_if(variables_, [](const auto& each) { return each.first.starts_with('%'); });
    while (!lexer_.at_end()) {
      step();
      if (lexer_.values > kMaxItemsInFile)
        throw SourceError(lexer_.peek().location,
                          fmt::format("a script may hold {} values", kMaxItemsInFile));
    }
    return std::move(script_);
  }

 private:
  void step() {
    if (lexer_.peek().kind == Token::Kind::Variable && !in_function_) return read_variable();
    const Token token = lexer_.next();
    const bool declares =
        same_name(token.text, "datablock") || token.is("singleton") || token.is("new");
    if (declares) read_declaration();
    if (token.is("function")) {
      in_function_ = true;
      depth_ = 0;  // functions do not nest, so this also mends a miscount
    }
    if (token.is("{")) ++depth_;
    if (token.is("}") && depth_ > 0 && --depth_ == 0) in_function_ = false;
    if (token.kind == Token::Kind::Word && !in_function_ && lexer_.peek().is("."))
      read_amendment(token);
    after_test_ = token.is(")") || token.is("else");
  }

  [[nodiscard]] bool at_change() const {
    constexpr std::array<std::string_view, 7> kMarks = {"=", "+=", "-=", "*=", "/=", "++", "--"};
    return std::ranges::count(kMarks, lexer_.peek().text) != 0;
  }

  // Such as the `,5` of `2,5`. The mark is left for `step`.
  void refuse_leftovers() const {
    const Token& token = lexer_.peek();
    if (!lexer_.at_end() && !token.is(";") && !token.is(")") && !token.is("}")) lexer_.fail("';'");
  }

  // A statement that is not understood matters only if a datablock reads its variable.
  void read_variable() {
    const std::string_view written = lexer_.peek().text;
    std::string name;
    try {
      name = read_variable_name(lexer_, variables_);
      if (!at_change()) return;
      const std::string_view mark = lexer_.next().text;
      Value value = mark == "++" || mark == "--" ? Value{"1"} : evaluate(lexer_, variables_);
      refuse_leftovers();
      if (mark != "=") value = operate(mark.substr(0, 1), variables_[name], value);
      if (depth_ > 0 || after_test_) {
        value.depend_on({"", Value::Trust::Guessed,
                         fmt::format("{} is set under a condition", in_quotes(written))});
      }
      variables_[name] = std::move(value);
    } catch (const SourceError& fault) {
      variables_[name] = {
          "", Value::Trust::Unknown,
          fmt::format("{} cannot be worked out ({})", in_quotes(written), fault.what())};
    }
  }

  // `Name.field = value;`
  void read_amendment(const Token& name) {
    const auto found = by_name_.find(lower_case(name.text));
    lexer_.next();
    bool changes = false;  // and else it only reads the field, or calls a method
    try {
      Assignment assignment = read_field();
      changes = at_change();
      if (!changes) return;
      if (found == by_name_.end()) {
        script_.distant_changes.push_back({std::string(name.text), name.location});
        ++lexer_.values;
        return;
      }
      assignment.value = read_value();
      refuse_leftovers();
      script_.datablocks[found->second].assignments.push_back(std::move(assignment));
    } catch (const SourceError& fault) {
      if (changes)
        skip(name,
             fmt::format("this change to {} is ignored: {}", in_quotes(name.text), fault.what()));
    }
  }

  void read_declaration() {
    if (lexer_.peek().kind != Token::Kind::Word) return;
    const Token type = lexer_.next();
    const bool is_emitter = same_name(type.text, class_name(BlockClass::Emitter));
    if (in_function_ && is_emitter) {
      skip(type, "this emitter is made inside a function, so it is not imported");
    } else if (lower_case(type.text).starts_with("afxparticleemitter")) {
      skip(type, fmt::format("{} is a class of the AFX extension, and is not imported",
                             in_quotes(type.text)));
    } else if (!in_function_ &&
               (is_emitter || same_name(type.text, class_name(BlockClass::Particle)))) {
      read_datablock(
          {is_emitter ? BlockClass::Emitter : BlockClass::Particle, "", "", type.location});
    }
  }

  void skip(const Token& token, std::string message) {
    script_.skipped.push_back({token.location, std::move(message)});
    ++lexer_.values;
  }

  void read_datablock(Datablock block) {
    try {
      read_header(block);
      if (lexer_.take("{")) read_body(block);
    } catch (const SourceError& fault) {
      block.fault = {fault.location, fault.what()};
    }
    by_name_[lower_case(block.name)] = script_.datablocks.size();
    script_.datablocks.push_back(std::move(block));
    ++lexer_.values;
  }

  void read_header(Datablock& block) {
    lexer_.expect("(");
    if (!lexer_.peek().is(")") && !lexer_.peek().is(":")) {
      const Location start = lexer_.peek().location;
      block.name = evaluate(lexer_, variables_).text;
      block.location = lexer_.since(start);
    }
    if (lexer_.take(":")) block.parent = evaluate(lexer_, variables_).text;
    lexer_.expect(")");
    // The oldest engines name the parent after the bracket.
    if (block.parent.empty() && lexer_.take(":")) {
      if (lexer_.peek().kind != Token::Kind::Word) lexer_.fail("the parent's name");
      block.parent = lexer_.next().text;
    }
    if (!lexer_.peek().is("{") && !lexer_.peek().is(";")) lexer_.fail("'{'");
  }

  void read_body(Datablock& block) {
    std::map<std::pair<std::string, int>, std::size_t> latest;  // into the assignments
    while (!lexer_.take("}")) {
      if (lexer_.take(";")) continue;
      Assignment next = read_field();
      next.value = read_value();
      const auto [place, is_first] = latest.try_emplace({lower_case(next.field), next.index});
      if (!is_first) {
        const Assignment& earlier = block.assignments[place->second];
        next.contradicts = earlier.contradicts || earlier.value.text != next.value.text;
      }
      place->second = block.assignments.size();
      block.assignments.push_back(std::move(next));
      if (!lexer_.peek().is("}")) lexer_.expect(";");
    }
  }

  // An assignment up to its `=`.
  Assignment read_field() {
    // A missing brace must not cost the next declaration.
    const Token name = lexer_.peek();
    if (name.kind != Token::Kind::Word || name.is("datablock") || name.is("function") ||
        name.is("singleton") || name.is("new") || name.text.size() > kMaxTextBytes) {
      lexer_.fail("a field or '}'");
    }
    lexer_.next();
    Assignment assignment = {std::string(name.text), 0, {}, name.location};
    if (lexer_.take("[")) {
      const double index = number_or_zero(evaluate(lexer_, variables_).text);
      assignment.index = static_cast<int>(std::clamp(index, -1e6, 1e6));
      lexer_.expect("]");
    }
    return assignment;
  }

  Value read_value() {
    lexer_.expect("=");
    return evaluate_field(lexer_, variables_);
  }

  Lexer lexer_;
  Variables& variables_;
  Script script_;
  std::map<std::string, std::size_t> by_name_;
  std::size_t depth_ = 0;  // of braces
  bool in_function_ = false;
  bool after_test_ = false;  // of an `if` or a loop, or after `else`, with no brace
};

}  // namespace

std::string_view class_name(BlockClass of) {
  return of == BlockClass::Emitter ? "ParticleEmitterData" : "ParticleData";
}

Script read_script(const SourceFile& file, Variables& variables) {
  return ScriptReader(file, variables).read();
}

}  // namespace mote::importer::torque
