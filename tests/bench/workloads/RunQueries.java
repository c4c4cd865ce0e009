import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Random;

/** H2 fills two tables in memory, then joins, groups and updates them. The argument is the number of orders. */
public class RunQueries {
    public static void main(String[] args) throws SQLException {
        int orders = Integer.parseInt(args[0]);
        try (Connection database = DriverManager.getConnection("jdbc:h2:mem:"); Statement sql = database.createStatement()) {
            sql.execute("create table customer(id int primary key, name varchar(20), region int)");
            sql.execute("create table orders(id int primary key, customer int references customer, amount decimal(9, 2))");
            sql.execute("insert into customer select x, 'customer ' || x, mod(x, 17) from system_range(0, " + orders / 10 + ")");
            insertOrders(database, orders);
            long checksum = 0;
            for (int round = 0; round < 5; round++) {
                sql.executeUpdate("update orders set amount = amount + 1 where mod(id, 11) = " + round);
                ResultSet rows = sql.executeQuery("select region, sum(amount), max(name) from orders"
                        + " join customer on customer = customer.id where amount > " + round + " group by region order by 2, 1");
                while (rows.next()) {
                    checksum = checksum * 31 + (rows.getInt(1) + " " + rows.getString(2) + rows.getString(3)).hashCode();
                }
            }
            System.out.println("checksum " + checksum);
        }
    }

    private static void insertOrders(Connection database, int orders) throws SQLException {
        Random random = new Random(7);
        try (PreparedStatement insert = database.prepareStatement("insert into orders values (?, ?, ?)")) {
            for (int id = 0; id < orders; id++) {
                insert.setInt(1, id);
                insert.setInt(2, random.nextInt(orders / 10));
                insert.setDouble(3, random.nextInt(100_000) / 100.0);
                insert.executeUpdate();
            }
        }
    }
}
