// What works, and what fails with which exception, on a machine with nothing to connect to and no display.
import java.awt.*;
import java.awt.geom.*;
import java.awt.image.BufferedImage;
import java.io.*;
import java.net.*;
import java.nio.channels.SocketChannel;
import java.util.Arrays;
import javax.imageio.ImageIO;

public class Main {
    public static void main(String[] args) throws Exception {
        InetAddress local = InetAddress.getByName("localhost");
        System.out.println(local + " " + local.isLoopbackAddress() + " " + InetAddress.getLoopbackAddress());
        System.out.println(InetAddress.getByName("10.1.2.3").isSiteLocalAddress() + " " + InetAddress.getByName("::1"));
        URL url = new URI("http://localhost:8080/a b?q#r".replace(" ", "%20")).toURL();
        System.out.println(url.getPath() + " " + url.equals(new URI("http://127.0.0.1:8080/a%20b?q#r").toURL()));
        try (Socket socket = new Socket(); SocketChannel channel = SocketChannel.open()) {
            socket.setSoTimeout(5);
            System.out.println(socket + " " + channel.isConnected());
            Try.kind("unresolved", () -> {
                socket.connect(InetSocketAddress.createUnresolved("nowhere", 1));
                return null;
            });
        }
        Try.kind("process", () -> new ProcessBuilder("/no/such/program").start());
        System.out.println(System.getenv("NO_SUCH_VARIABLE"));

        System.setProperty("java.awt.headless", "true");
        System.out.println(Arrays.asList(Color.RED.darker(), new Point(1, 2), new Rectangle(0, 0, 4, 4).intersection(new Rectangle(2, 2, 9, 9)),
                new Dimension(1, 2), new Insets(1, 2, 3, 4), new Font("Serif", Font.BOLD, 9).getSize2D(), new Area(new Ellipse2D.Double(0, 0, 2, 2)).contains(1, 1)));
        BufferedImage image = new BufferedImage(2, 2, BufferedImage.TYPE_INT_RGB);
        image.setRGB(1, 1, 0x123456);
        ByteArrayOutputStream png = new ByteArrayOutputStream();
        ImageIO.write(image, "png", png);
        System.out.println(Integer.toHexString(ImageIO.read(new ByteArrayInputStream(png.toByteArray())).getRGB(1, 1)));
        for (String name : "Component Frame Button Menu Event AWTEvent Cursor event.KeyEvent event.MouseEvent".split(" ")) {
            Class.forName("java.awt." + name);
        }
        Try.kind("frame", Frame::new);
        Try.kind("swing frame", javax.swing.JFrame::new);
        Try.kind("dialog", () -> javax.swing.JOptionPane.showInputDialog("name"));
        Try.kind("screen", () -> Toolkit.getDefaultToolkit().getScreenSize());
    }
}
