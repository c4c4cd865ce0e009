package java.lang;

public class Rope {}
