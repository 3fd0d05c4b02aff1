#include "builtins/date.h"
#include "builtins/intl/intl.h"

#include <algorithm>
#include <ctime>

#include "builtins/calendar.h"
#include "builtins/date_text.h"
#include "builtins/spec.h"
#include "builtins/time_zone.h"

namespace retrace {

double current_time() {
  timespec time{};
  clock_gettime(CLOCK_REALTIME, &time);
  int64_t milliseconds = time.tv_sec * kMsPerSecond + time.tv_nsec / 1'000'000;
  return static_cast<double>(milliseconds);
}

namespace {

enum class Zone : bool { Local, Utc };

// The time is not NaN.
int64_t in_zone(Vm& vm, Zone zone, double time) {
  return zone == Zone::Local ? TimeZone::of(vm).to_local(static_cast<int64_t>(time)) : static_cast<int64_t>(time);
}

double time_from_fields(Vm& vm, Zone zone, const DateFields& fields) {
  return clip_time(zone == Zone::Local ? TimeZone::of(vm).to_utc(make_time(fields)) : make_time(fields));
}

// An invalid date has the fields of the epoch.
DateFields fields_of(Vm& vm, Zone zone, double time) {
  DateFields fields;
  std::ranges::copy(split_time(std::isnan(time) ? 0 : in_zone(vm, zone, time)), fields.begin());
  return fields;
}

// https://tc39.es/ecma262/#sec-makefullyear
double full_year(double year) { return year > -1 && year < 100 ? 1900 + std::trunc(year) : year; }

Result<double> time_from_arguments(Vm& vm, const Call& call, Zone zone) {
  DateFields fields{NAN, 0, 1};
  for (size_t index = 0; index < std::min<size_t>(call.count, fields.size()); ++index)
    fields[index] = TRY(to_number(vm, call[index]));
  fields[kYear] = full_year(fields[kYear]);
  return time_from_fields(vm, zone, fields);
}

Result<double> time_from_value(Vm& vm, Value value) {
  if (const auto* date = value.as_if<Date>()) return date->time;
  Value primitive = TRY(to_primitive(vm, value));
  return primitive.is_string() ? parse_date(vm, primitive.as_string()->view(vm))
                               : clip_time(TRY(to_number(vm, primitive)));
}

// https://tc39.es/ecma262/#sec-date
Result<Value> date_constructor(Vm& vm, const Call& call) {
  if (!call.is_construct()) return format_date(vm, current_time(), DateFormat::Full);
  double time = call.count == 0
                    ? current_time()
                    : TRY(call.count == 1 ? time_from_value(vm, call[0]) : time_from_arguments(vm, call, Zone::Local));
  Date* date = TRY(create_from_constructor<Date>(vm, call, Intrinsic::DatePrototype));
  date->time = time;
  return date;
}

// https://tc39.es/ecma262/#sec-date.now
Result<Value> date_now(Vm&, const Call&) { return Value::number(current_time()); }

// https://tc39.es/ecma262/#sec-date.parse
Result<Value> date_parse(Vm& vm, const Call& call) {
  return Value::number(parse_date(vm, TRY(to_string(vm, call[0]))->view(vm)));
}

// https://tc39.es/ecma262/#sec-date.utc
Result<Value> date_utc(Vm& vm, const Call& call) {
  return Value::number(TRY(time_from_arguments(vm, call, Zone::Utc)));
}

// https://tc39.es/ecma262/#sec-date.prototype.gettime
Result<Value> get_time(Vm& vm, const Call& call) { return Value::number(TRY(receiver_as<Date>(vm, call))->time); }

// https://tc39.es/ecma262/#sec-date.prototype.getdate and its like.
template <DateField Field, Zone InZone, int32_t Origin = 0>
Result<Value> get_field(Vm& vm, const Call& call) {
  double time = TRY(receiver_as<Date>(vm, call))->time;
  if (std::isnan(time)) return Value::number(NAN);
  if (InZone == Zone::Local) return Value::int32(TimeZone::of(vm).split(time).fields[Field] - Origin);
  return Value::int32(split_time(static_cast<int64_t>(time))[Field] - Origin);
}

// https://tc39.es/ecma262/#sec-date.prototype.getday
template <Zone InZone>
Result<Value> get_week_day(Vm& vm, const Call& call) {
  double time = TRY(receiver_as<Date>(vm, call))->time;
  if (std::isnan(time)) return Value::number(NAN);
  return Value::int32(InZone == Zone::Local ? TimeZone::of(vm).split(time).week_day
                                            : week_day(static_cast<int64_t>(time)));
}

// https://tc39.es/ecma262/#sec-date.prototype.gettimezoneoffset
Result<Value> get_timezone_offset(Vm& vm, const Call& call) {
  double time = TRY(receiver_as<Date>(vm, call))->time;
  return Value::number(std::isnan(time) ? time
                                        : (time - static_cast<double>(in_zone(vm, Zone::Local, time))) / kMsPerMinute);
}

// https://tc39.es/ecma262/#sec-date.prototype.settime
Result<Value> set_time(Vm& vm, const Call& call) {
  Date* date = TRY(receiver_as<Date>(vm, call));
  date->time = clip_time(TRY(to_number(vm, call[0])));
  return Value::number(date->time);
}

// A setter takes its field and the smaller ones, up to the day or the millisecond.
constexpr uint8_t setter_length(DateField first) { return (first <= kDay ? kHour : kDateFieldCount) - first; }

Result<Value> set_fields(Vm& vm, const Call& call, DateField first, Zone zone) {
  Date* date = TRY(receiver_as<Date>(vm, call));
  double time = date->time;
  DateFields fields = fields_of(vm, zone, time);
  for (size_t index = 0; index < std::clamp<size_t>(call.count, 1, setter_length(first)); ++index) {
    fields[first + index] = TRY(to_number(vm, call[index]));
  }
  if (std::isnan(time) && first != kYear) return Value::number(time);
  date->time = time_from_fields(vm, zone, fields);
  return Value::number(date->time);
}

// https://tc39.es/ecma262/#sec-date.prototype.setdate and its like.
template <DateField First, Zone InZone>
constexpr PropertySpec setter(const char* name) {
  return method(
      name, [](Vm& vm, const Call& call) { return set_fields(vm, call, First, InZone); }, setter_length(First));
}

// https://tc39.es/ecma262/#sec-date.prototype.setyear
Result<Value> set_year(Vm& vm, const Call& call) {
  Date* date = TRY(receiver_as<Date>(vm, call));
  DateFields fields = fields_of(vm, Zone::Local, date->time);
  fields[kYear] = full_year(TRY(to_number(vm, call[0])));
  date->time = time_from_fields(vm, Zone::Local, fields);
  return Value::number(date->time);
}

// https://tc39.es/ecma262/#sec-date.prototype.tostring and its like.
template <DateFormat Format>
Result<Value> to_text(Vm& vm, const Call& call) {
  double time = TRY(receiver_as<Date>(vm, call))->time;
  if (Format == DateFormat::Iso && std::isnan(time)) return vm.range_error("Invalid time value");
  return format_date(vm, time, Format);
}

// https://tc39.es/ecma402/#sup-date.prototype.tolocalestring and its like.
template <intl::DateParts Parts>
Result<Value> to_locale_text(Vm& vm, const Call& call) {
  double time = TRY(receiver_as<Date>(vm, call))->time;
  if (std::isnan(time)) return format_date(vm, time, DateFormat::Full);
  return intl::format_date(vm, time, Parts, call[0], call[1]);
}

// https://tc39.es/ecma262/#sec-date.prototype.tojson
Result<Value> date_to_json(Vm& vm, const Call& call) {
  Object* object = TRY(to_object(vm, call.receiver()));
  Value time = TRY(to_primitive(vm, object, Hint::Number));
  if (time.is_number() && !std::isfinite(time.as_number())) return Value::null();
  return call_function(vm, TRY(object->get(vm, vm.key("toISOString"))), object);
}

// https://tc39.es/ecma262/#sec-date.prototype-%symbol.toprimitive%
Result<Value> date_to_primitive(Vm& vm, const Call& call) {
  Object* object = TRY(receiver_as<Object>(vm, call));
  auto is_hint = [&](Atom name) { return call[0].is_string() && String::equals(vm, call[0].as_string(), atom(name)); };
  if (is_hint(Atom::number)) return ordinary_to_primitive(vm, object, Hint::Number);
  if (is_hint(Atom::default_) || is_hint(Atom::string)) return ordinary_to_primitive(vm, object, Hint::String);
  return vm.type_error("Invalid hint: {}", call[0]);
}

constexpr PropertySpec kFunctions[]{method("now", date_now, 0), method("parse", date_parse, 1),
                                    method("UTC", date_utc, 7)};

constexpr PropertySpec kMethods[]{
    method("getDate", get_field<kDay, Zone::Local>, 0),
    method("getDay", get_week_day<Zone::Local>, 0),
    method("getFullYear", get_field<kYear, Zone::Local>, 0),
    method("getHours", get_field<kHour, Zone::Local>, 0),
    method("getMilliseconds", get_field<kMillisecond, Zone::Local>, 0),
    method("getMinutes", get_field<kMinute, Zone::Local>, 0),
    method("getMonth", get_field<kMonth, Zone::Local>, 0),
    method("getSeconds", get_field<kSecond, Zone::Local>, 0),
    method("getTime", get_time, 0),
    method("getTimezoneOffset", get_timezone_offset, 0),
    method("getUTCDate", get_field<kDay, Zone::Utc>, 0),
    method("getUTCDay", get_week_day<Zone::Utc>, 0),
    method("getUTCFullYear", get_field<kYear, Zone::Utc>, 0),
    method("getUTCHours", get_field<kHour, Zone::Utc>, 0),
    method("getUTCMilliseconds", get_field<kMillisecond, Zone::Utc>, 0),
    method("getUTCMinutes", get_field<kMinute, Zone::Utc>, 0),
    method("getUTCMonth", get_field<kMonth, Zone::Utc>, 0),
    method("getUTCSeconds", get_field<kSecond, Zone::Utc>, 0),
    method("getYear", get_field<kYear, Zone::Local, 1900>, 0),
    setter<kDay, Zone::Local>("setDate"),
    setter<kYear, Zone::Local>("setFullYear"),
    setter<kHour, Zone::Local>("setHours"),
    setter<kMillisecond, Zone::Local>("setMilliseconds"),
    setter<kMinute, Zone::Local>("setMinutes"),
    setter<kMonth, Zone::Local>("setMonth"),
    setter<kSecond, Zone::Local>("setSeconds"),
    method("setTime", set_time, 1),
    setter<kDay, Zone::Utc>("setUTCDate"),
    setter<kYear, Zone::Utc>("setUTCFullYear"),
    setter<kHour, Zone::Utc>("setUTCHours"),
    setter<kMillisecond, Zone::Utc>("setUTCMilliseconds"),
    setter<kMinute, Zone::Utc>("setUTCMinutes"),
    setter<kMonth, Zone::Utc>("setUTCMonth"),
    setter<kSecond, Zone::Utc>("setUTCSeconds"),
    method("setYear", set_year, 1),
    method("toDateString", to_text<DateFormat::Date>, 0),
    method("toISOString", to_text<DateFormat::Iso>, 0),
    method("toJSON", date_to_json, 1),
    method("toLocaleDateString", to_locale_text<intl::DateParts::Date>, 0),
    method("toLocaleString", to_locale_text<intl::DateParts::Both>, 0),
    method("toLocaleTimeString", to_locale_text<intl::DateParts::Time>, 0),
    method("toString", to_text<DateFormat::Full>, 0),
    method("toTimeString", to_text<DateFormat::Time>, 0),
    method("toUTCString", to_text<DateFormat::Utc>, 0),
    alias("toGMTString", "toUTCString"),
    method("valueOf", get_time, 0),
    method(WellKnown::toPrimitive, date_to_primitive, 1, NativeId::None, kConfigurable),
};

}  // namespace

constexpr ObjectSpec kDateSpec{
    .name = "Date", .entry = date_constructor, .length = 7, .is_constructor = true, .properties = kFunctions};
constexpr ObjectSpec kDatePrototypeSpec{.properties = kMethods};

}  // namespace retrace
