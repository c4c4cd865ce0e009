// The pure-Java providers, and the host's entropy.
import java.math.BigInteger;
import java.security.*;
import java.util.*;
import javax.crypto.*;
import javax.crypto.spec.*;

public class Main {
    static String hex(byte[] bytes) {
        return new BigInteger(1, bytes).toString(16);
    }

    public static void main(String[] args) throws Exception {
        byte[] text = "attack at dawn".getBytes(), key = new byte[32];
        for (String name : "SHA-1 SHA-384".split(" ")) System.out.println(hex(MessageDigest.getInstance(name).digest(text)));
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(key, "HmacSHA256"));
        System.out.println(hex(mac.doFinal(text)));
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "AES"), new GCMParameterSpec(128, new byte[12]));
        System.out.println(hex(cipher.doFinal(text)));
        PBEKeySpec password = new PBEKeySpec("secret".toCharArray(), text, 10, 128);
        System.out.println(hex(SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256").generateSecret(password).getEncoded()));

        KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
        generator.initialize(512);
        KeyPair pair = generator.generateKeyPair();
        Signature signature = Signature.getInstance("SHA256withRSA");
        signature.initSign(pair.getPrivate());
        signature.update(text);
        byte[] signed = signature.sign();
        signature.initVerify(pair.getPublic());
        signature.update(text);
        System.out.println(signature.verify(signed));

        Set<String> seen = new HashSet<>();
        for (SecureRandom random : Arrays.asList(new SecureRandom(), SecureRandom.getInstanceStrong(), SecureRandom.getInstance("SHA1PRNG"))) {
            random.setSeed(random.generateSeed(8));
            random.nextBytes(key);
            System.out.println(random.getAlgorithm() + " " + seen.add(hex(key)));
        }
    }
}
