import java.nio.file.*;
import java.sql.*;
import java.util.*;

/** Runs the SQL on standard input in a database on disk, which it closes and opens again between paragraphs. */
public class Main {
    public static void main(String[] args) throws Exception {
        Path folder = Files.createTempDirectory("h2");
        for (Scanner input = new Scanner(System.in, "UTF-8").useDelimiter("\n\n"); input.hasNext(); ) {
            try (Connection connection = DriverManager.getConnection("jdbc:h2:" + folder.resolve("shop"))) {
                for (String sql : input.next().trim().split(";\n")) execute(connection, sql);
            }
        }
        org.h2.store.fs.FileUtils.deleteRecursive(folder.toString(), false);
    }

    static void execute(Connection connection, String sql) {
        try (Statement statement = connection.createStatement()) {
            if (!statement.execute(sql)) {
                System.out.println(statement.getUpdateCount() + " changed");
                return;
            }
            for (ResultSet rows = statement.getResultSet(); rows.next(); ) {
                StringJoiner line = new StringJoiner(" | ");
                for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) line.add(rows.getString(column));
                System.out.println(line);
            }
        } catch (SQLException e) {
            System.out.println("refused with " + e.getSQLState());
        }
    }
}
