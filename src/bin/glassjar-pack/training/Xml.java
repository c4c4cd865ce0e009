import java.io.*;
import javax.xml.parsers.*;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.dom.DOMSource;
import javax.xml.transform.stream.StreamResult;
import org.w3c.dom.Document;
import org.xml.sax.InputSource;
import org.xml.sax.helpers.DefaultHandler;

// Reads: /jaxp.properties /resources.jar serializer/Encodings.properties serializer/output_xml.properties
// Reads: serializer/XMLEntities.properties
/** Parses XML and writes it again. */
public class Xml {
    public static void main(String[] args) throws Exception {
        byte[] text = "<?xml version='1.0'?><a b='c'><d>e</d></a>".getBytes("UTF-8");
        Document document = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(new ByteArrayInputStream(text));
        System.out.println(document.getElementsByTagName("d").item(0).getTextContent());
        document.getDocumentElement().appendChild(document.createElement("f"));
        SAXParserFactory.newInstance().newSAXParser().parse(new InputSource(new ByteArrayInputStream(text)), new DefaultHandler());
        TransformerFactory.newInstance().newTransformer().transform(new DOMSource(document), new StreamResult(new StringWriter()));
    }
}
