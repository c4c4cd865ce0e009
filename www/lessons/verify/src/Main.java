public class Main {
    public static void main(String[] args) {
        System.out.println(Shelter.class.getName() + " is loaded");
        try {
            Object pet = Shelter.adopt();
            System.out.println("adopted a " + pet.getClass().getName());
        } catch (VerifyError refused) {
            System.out.println(refused.getClass().getName());
        }
    }
}

class Shelter {
    static { System.out.println("Shelter is initialized"); }

    static Animal adopt() {
        return new Dog();
    }
}

class Animal {}

class Dog extends Animal {}
