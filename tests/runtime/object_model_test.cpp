// What scripts cannot see of objects: which shapes they share, how they are stored, and what caches may assume.
#include <gtest/gtest.h>

#include <string>

#include "api/engine.h"
#include "runtime/property_access.h"

namespace retrace {
namespace {

using Kind = PropertyAccess::Kind;

// The engine collects only when told to, and then finds no root on the stack.
class ObjectModel : public testing::Test {
 protected:
  PropertyKey key(int number) { return vm.key("key" + std::to_string(number)); }
  Object* with_keys(int count, Object* prototype = nullptr) {
    Object* object = prototype != nullptr ? Object::create(vm, prototype) : Object::create(vm);
    for (int number = 0; number < count; ++number) set(object, key(number), number);
    return object;
  }
  void set(Object* object, PropertyKey name, int value) {
    ASSERT_FALSE(object->set(vm, name, Value::int32(value)).threw());
  }
  void set_index(Object* object, uint32_t index) { set(object, PropertyKey::from_index(index), 1); }
  PropertyAccess get_access(Object* object, PropertyKey name) { return analyze_get(vm, object->shape(vm), name); }

  Engine engine{Options{}, __builtin_frame_address(0)};
  Vm& vm = engine.vm();

  void SetUp() override { vm.set_stack_base(nullptr); }
};

TEST_F(ObjectModel, ObjectsBuiltAlikeShareAShape) {
  EXPECT_EQ(with_keys(20)->shape_id, with_keys(20)->shape_id);
  EXPECT_NE(with_keys(20)->shape_id, with_keys(19)->shape_id);
}

TEST_F(ObjectModel, AShapeDoesNotSeeTheKeysOfItsDescendants) {
  Object* shorter = with_keys(10);
  Object* longer = with_keys(14);
  set(shorter, key(13), 7);
  EXPECT_FALSE(shorter->shape(vm)->find(key(12)));
  EXPECT_EQ(shorter->shape(vm)->find(key(13))->slot, 10U);
  EXPECT_EQ(longer->shape(vm)->find(key(13))->slot, 13U);
}

TEST_F(ObjectModel, FreezingAndChangingThePrototypeKeepShapesShared) {
  Object* prototype = with_keys(0);
  Object* objects[]{with_keys(3), with_keys(3)};
  for (Object* object : objects) {
    ASSERT_TRUE(object->ordinary_set_prototype(vm, prototype));
    object->ordinary_prevent_extensions(vm);
  }
  EXPECT_EQ(objects[0]->shape_id, objects[1]->shape_id);
}

TEST_F(ObjectModel, DeletingTheLastKeyGoesBackToTheEarlierShape) {
  Object* object = with_keys(4);
  object->ordinary_remove(vm, key(3));
  EXPECT_EQ(object->shape_id, with_keys(3)->shape_id);
}

TEST_F(ObjectModel, ADeletionChangesADictionaryShapeOnlyIfItWasCached) {
  Object* object = with_keys(100);
  uint32_t id = object->shape_id;
  object->ordinary_remove(vm, key(0));
  EXPECT_EQ(object->shape_id, id);
  EXPECT_EQ(get_access(object, key(5)).kind, Kind::OwnSlot);
  object->ordinary_remove(vm, key(1));
  EXPECT_NE(object->shape_id, id);
}

TEST_F(ObjectModel, ADictionaryThatIsChurnedStaysSmall) {
  Object* object = with_keys(10);
  for (int number = 10; number < 2000; ++number) {
    set(object, key(number), number);
    object->ordinary_remove(vm, key(number - 10));
  }
  EXPECT_LT(object->shape(vm)->slot_count(), 32U);
  EXPECT_EQ(object->get(vm, key(1990)).value(), Value::int32(1990));
}

TEST_F(ObjectModel, AnInheritedValueHoldsUntilItsOwnKeyChanges) {
  Object* base = with_keys(2);
  Object* middle = with_keys(0, base);
  Object* object = with_keys(0, middle);
  PropertyAccess first = get_access(object, key(0));
  PropertyAccess second = get_access(object, key(1));
  PropertyAccess absent = get_access(object, key(2));
  EXPECT_EQ(second.value, Value::int32(1));
  EXPECT_EQ(absent.value, Value::undefined());

  set(base, key(0), 9);
  EXPECT_FALSE(first.watch->holds());
  EXPECT_TRUE(second.watch->holds());
  set(middle, key(1), 9);
  EXPECT_FALSE(second.watch->holds());
  EXPECT_TRUE(absent.watch->holds());
  Watchpoint* chain = watch_prototype_chain(vm, middle);
  base->ordinary_set_prototype(vm, nullptr);
  EXPECT_FALSE(absent.watch->holds());
  EXPECT_FALSE(chain->holds());
}

TEST_F(ObjectModel, AnInheritedKeyThatKeepsChangingIsNoLongerCached) {
  Object* prototype = with_keys(1);
  Object* object = with_keys(0, prototype);
  for (int value = 1; value < 10; ++value) set(prototype, key(0), value);
  EXPECT_EQ(get_access(object, key(0)).kind, Kind::Constant);
  for (int value = 1; value < 10; ++value) {
    set(prototype, key(0), value);
    get_access(object, key(0));
  }
  EXPECT_EQ(get_access(object, key(0)).kind, Kind::Uncacheable);
}

TEST_F(ObjectModel, ALargeDictionaryCachesItsMethodsUntilItShadowsThem) {
  Object* object = with_keys(100);
  EXPECT_EQ(get_access(object, key(100)).kind, Kind::Uncacheable);
  PropertyAccess method = get_access(object, Atom::toString);
  ASSERT_EQ(method.kind, Kind::Constant);
  set(object, Atom::toString, 1);
  EXPECT_FALSE(method.watch->holds());
}

TEST_F(ObjectModel, AnInheritedWritableValueDoesNotPreventAnAddition) {
  Object* object = with_keys(0, with_keys(1));
  PropertyAccess access = analyze_set(vm, object->shape(vm), key(0));
  set(object, key(0), 1);
  EXPECT_EQ(access.kind, Kind::AddSlot);
  EXPECT_EQ(access.new_shape, object->shape(vm));
}

TEST_F(ObjectModel, OnlyAPrototypeWithIndexesFiresTheIndexWatchpoint) {
  with_keys(0, vm.intrinsic(Intrinsic::StringPrototype));
  Array* prototype = Array::create(vm);
  with_keys(0, prototype);
  EXPECT_TRUE(vm.no_indexed_prototypes->holds());
  set_index(prototype, 0);
  EXPECT_FALSE(vm.no_indexed_prototypes->holds());
}

TEST_F(ObjectModel, ElementsAreSparseOnlyWhileMostlyEmpty) {
  Array* array = Array::create(vm);
  set_index(array, 1000);
  EXPECT_FALSE(array->shape(vm)->is_sparse());
  set_index(array, 9999);
  EXPECT_TRUE(array->shape(vm)->is_sparse());
  for (uint32_t index = 9998; index > 8000; --index) set_index(array, index);
  EXPECT_EQ(array->shape_id, Array::create(vm)->shape_id);
  EXPECT_EQ(array->dense_length(), 10'000U);
}

TEST_F(ObjectModel, AGlobalIsConstantUntilItIsOverwritten) {
  GlobalObject* global = vm.realm->global;
  global->put_own(vm, key(0), Value::undefined());
  GlobalCell* cell = global->find_binding(vm, key(0));
  set(global, key(0), 1);
  EXPECT_FALSE(cell->is_mutated());
  Watchpoint* watchpoint = cell->watch(vm);
  set(global, key(0), 2);
  EXPECT_TRUE(cell->is_mutated());
  EXPECT_FALSE(watchpoint->holds());

  global->declare_lexical(vm, key(0), false);
  EXPECT_TRUE(cell->value->is_empty());
  EXPECT_EQ(global->get(vm, key(0)).value(), Value::int32(2));
}

TEST_F(ObjectModel, ABuiltInIsMadeWhenItIsFirstTouched) {
  EXPECT_EQ(vm.realm->existing_intrinsic(Intrinsic::Math), nullptr);
  Value math = vm.realm->global->get(vm, vm.key("Math")).value();
  EXPECT_EQ(math, Value(vm.realm->existing_intrinsic(Intrinsic::Math)));
}

struct Counted : Managed {
  explicit Counted(int& counter) : destroyed(counter) {}
  ~Counted() { ++destroyed; }

  int& destroyed;
};

TEST_F(ObjectModel, AManagedCellIsDestroyedOnceNothingRootsIt) {
  int destroyed = 0;
  auto outer = std::make_unique<RootedValues>(vm);
  RootedValues inner(vm);
  outer->push_back(vm.make_managed<Counted>(destroyed));
  inner.push_back(vm.make_managed<Counted>(destroyed));
  vm.make_managed<Counted>(destroyed);
  vm.collect(gc::Collection::Young);
  EXPECT_EQ(destroyed, 1);
  outer.reset();
  vm.collect(gc::Collection::Full);
  EXPECT_EQ(destroyed, 2);
  inner.clear();
  vm.collect(gc::Collection::Full);
  EXPECT_EQ(destroyed, 3);
}

TEST_F(ObjectModel, ShapesDoNotKeepADeadPrototypeAlive) {
  int destroyed = 0;
  Object* prototype = with_keys(0);
  prototype->put_own(vm, key(9), vm.make_managed<Counted>(destroyed));
  with_keys(3, prototype);
  vm.collect(gc::Collection::Young);
  vm.collect(gc::Collection::Full);
  EXPECT_EQ(destroyed, 1);
}

}  // namespace
}  // namespace retrace
