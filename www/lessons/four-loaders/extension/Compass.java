public class Compass {}
