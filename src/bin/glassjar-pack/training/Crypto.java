import java.security.*;
import java.util.UUID;
import javax.crypto.*;
import javax.crypto.spec.*;

// Reads: java.security sunjce_provider.jar sunec.jar /jce.jar _policy.jar .policy
/** Digests, random numbers and symmetric ciphers. */
public class Crypto {
    public static void main(String[] args) throws GeneralSecurityException {
        byte[] data = new byte[16];
        new SecureRandom().nextBytes(data);
        System.out.println(UUID.randomUUID());
        for (String name : new String[] {"MD5", "SHA-1", "SHA-256", "SHA-512"}) MessageDigest.getInstance(name).digest(data);
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(data, "HmacSHA256"));
        Cipher cipher = Cipher.getInstance("AES/CBC/PKCS5Padding");
        cipher.init(Cipher.ENCRYPT_MODE, KeyGenerator.getInstance("AES").generateKey(), new IvParameterSpec(data));
        System.out.println(cipher.doFinal(mac.doFinal(data)).length);
    }
}
