#pragma once

#include "core/planning/options/plan_options.h"

namespace arenascope {

// How each type of option is typed. `readValue` replaces a single value, and adds an entry to a collection.

void readValue(std::string_view text, bool& value);
void readValue(std::string_view text, std::string& value);
void readValue(std::string_view text, std::optional<std::int32_t>& value);
void readValue(std::string_view text, Bytes& value);
void readValue(std::string_view text, std::optional<Bytes>& value);
void readValue(std::string_view text, std::map<std::string, Shape>& shapes);         ///< "0=1x96x96x3".
void readValue(std::string_view text, std::map<std::string, Bytes>& sizes);          ///< "CONV_2D=4KiB".
void readValue(std::string_view text, std::map<std::string, std::int32_t>& counts);  ///< "3=16".
void readValue(std::string_view text, std::vector<Bank>& banks);                     ///< "dtcm=128KiB".
void readValue(std::string_view text, TrainableOps& operators);  ///< "3:bias,5", where 5 means 5:all.

// The texts that `readValue` would make the value from; none for a default.

std::vector<std::string> spelledValues(bool value);
std::vector<std::string> spelledValues(const std::string& value);
std::vector<std::string> spelledValues(const std::optional<std::int32_t>& value);
std::vector<std::string> spelledValues(Bytes value);
std::vector<std::string> spelledValues(const std::optional<Bytes>& value);
std::vector<std::string> spelledValues(const std::map<std::string, Shape>& shapes);
std::vector<std::string> spelledValues(const std::map<std::string, Bytes>& sizes);
std::vector<std::string> spelledValues(const std::map<std::string, std::int32_t>& counts);
std::vector<std::string> spelledValues(const std::vector<Bank>& banks);
std::vector<std::string> spelledValues(const TrainableOps& operators);

/// Refuses an operator that is listed with another part already.
void addTrainableOp(TrainableOps& operators, OperatorIndex op, TrainedPart part);

}  // namespace arenascope
