public class Lantern {}
