// Long names that start alike, and one name that is a part of an earlier one.
namespace a_library_with_a_long_name::containers {
template <class Key, class Value> struct balanced_search_tree {
  int size() const { return 1; }
  int find(Key) { return 2; }
  int find(Key) const { return 3; }
};
} // namespace a_library_with_a_long_name::containers
using Tree = a_library_with_a_long_name::containers::balanced_search_tree<int, char>;

extern "C" int parse_header(int x) { return x ? 1 : 2; }
extern "C" int parse(int x) { 
  if (x) {
    do {
    } while (0);
  }
  return x;
}
int count(Tree &tree, const Tree &fixed) { return tree.size() + tree.find(1) + fixed.find(2) + fixed.size(); }
