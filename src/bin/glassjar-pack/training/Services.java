import java.sql.*;
import java.util.logging.*;

// Reads: logging.properties tzdb.dat /resources.jar
/** What libraries use in passing: logging and JDBC's driver lookup. */
public class Services {
    public static void main(String[] args) {
        Logger.getLogger("training").log(Level.INFO, "{0} drivers", DriverManager.getDrivers().hasMoreElements());
        System.out.println(new Timestamp(0) + " " + new SQLException() + Connection.class + PreparedStatement.class + ResultSet.class);
    }
}
