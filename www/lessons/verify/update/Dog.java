// Compiled on its own, and ahead of src on the class path.
class Dog {
}
