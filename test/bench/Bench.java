import java.time.Duration;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.streaming.api.windowing.assigners.*;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.RowType;

/**
 * Times Apache Flink on the headline workloads, on terms that favour Flink: rows are made in memory,
 * results are thrown away, nothing is checkpointed and the JVM is warm.
 *
 * <p>Usage: Bench ROWS PARALLELISM RUNS WORKLOAD. Prints "api rows_per_second" for each run of Flink
 * SQL and, where its assigner does not multiply the work, of the DataStream API.
 */
public class Bench {
    record Workload(int keys, String function, WindowAssigner<Object, TimeWindow> assigner) {}

    interface Job {
        long millis(Workload workload, long rows, StreamExecutionEnvironment env) throws Exception;
    }

    static final String TUMBLE = "TUMBLE(TABLE events, DESCRIPTOR(ts), INTERVAL '1' MINUTE)";
    static final Map<String, Workload> WORKLOADS = Map.of(
        "tumble", new Workload(1_000, TUMBLE, TumblingEventTimeWindows.of(Duration.ofMinutes(1))),
        "tumble_wide", new Workload(100_000, TUMBLE, TumblingEventTimeWindows.of(Duration.ofMinutes(1))),
        "hop", new Workload(1_000, "HOP(TABLE events, DESCRIPTOR(ts), INTERVAL '10' SECOND, INTERVAL '5' MINUTE)", null),
        "cumulate", new Workload(1_000, "CUMULATE(TABLE events, DESCRIPTOR(ts), INTERVAL '10' SECOND, INTERVAL '10' MINUTE)", null),
        "session", new Workload(100_000, "SESSION(TABLE events PARTITION BY k, DESCRIPTOR(ts), INTERVAL '30' SECOND)",
            EventTimeSessionWindows.withGap(Duration.ofSeconds(30))));

    static long hash(long i) {
        long a = i * 48271 % 2147483647;
        return (a * a + i) % 2147483647;
    }

    static long time(long i, long h) { return 1704067200000L + i / 10 - h % 1999; }

    static class Totals implements AggregateFunction<Tuple3<Long, Integer, Integer>, long[], long[]> {
        public long[] createAccumulator() { return new long[] {0, 0, Long.MAX_VALUE, Long.MIN_VALUE}; }
        public long[] getResult(long[] a) { return a; }

        public long[] add(Tuple3<Long, Integer, Integer> row, long[] a) {
            a[0]++; a[1] += row.f2; a[2] = Math.min(a[2], row.f2); a[3] = Math.max(a[3], row.f2);
            return a;
        }

        public long[] merge(long[] a, long[] b) {
            a[0] += b[0]; a[1] += b[1]; a[2] = Math.min(a[2], b[2]); a[3] = Math.max(a[3], b[3]);
            return a;
        }
    }

    // In both jobs each subtask makes every n-th row, so that all move through event time together.
    static long sql(Workload workload, long rows, StreamExecutionEnvironment env) throws Exception {
        int keys = workload.keys(), n = env.getParallelism();
        StreamTableEnvironment tables = StreamTableEnvironment.create(env);
        RowType type = (RowType) DataTypes.ROW(DataTypes.FIELD("ts", DataTypes.TIMESTAMP(3)),
            DataTypes.FIELD("k", DataTypes.INT()), DataTypes.FIELD("amount", DataTypes.INT())).getLogicalType();
        tables.createTemporaryView("events",
            env.fromSequence(0, n - 1).<RowData>flatMap((first, out) -> {
                for (long i = first; i < rows; i += n) {
                    long h = hash(i);
                    out.collect(GenericRowData.of(TimestampData.fromEpochMillis(time(i, h)), (int) (h % keys), (int) (h % 9973)));
                }
            }, InternalTypeInfo.of(type)),
            Schema.newBuilder().watermark("ts", "ts - INTERVAL '2' SECOND").build());
        tables.executeSql("CREATE TABLE sink (s TIMESTAMP(3), e TIMESTAMP(3), k INT, n BIGINT, total BIGINT,"
            + " low INT, high INT) WITH ('connector' = 'blackhole')");
        return tables.executeSql("INSERT INTO sink SELECT window_start, window_end, k, COUNT(*),"
                + " SUM(CAST(amount AS BIGINT)), MIN(amount), MAX(amount) FROM TABLE(" + workload.function()
                + ") GROUP BY window_start, window_end, k")
            .getJobClient().get().getJobExecutionResult().get().getNetRuntime();
    }

    static long dataStream(Workload workload, long rows, StreamExecutionEnvironment env) throws Exception {
        int keys = workload.keys(), n = env.getParallelism();
        env.fromSequence(0, n - 1).<Tuple3<Long, Integer, Integer>>flatMap((first, out) -> {
                for (long i = first; i < rows; i += n) {
                    long h = hash(i);
                    out.collect(Tuple3.of(time(i, h), (int) (h % keys), (int) (h % 9973)));
                }
            }, Types.TUPLE(Types.LONG, Types.INT, Types.INT))
            .assignTimestampsAndWatermarks(WatermarkStrategy
                .<Tuple3<Long, Integer, Integer>>forBoundedOutOfOrderness(Duration.ofSeconds(2))
                .withTimestampAssigner((row, previous) -> row.f0))
            .keyBy(row -> row.f1, Types.INT).window(workload.assigner()).aggregate(new Totals())
            .sinkTo(new DiscardingSink<>());
        return env.execute().getNetRuntime();
    }

    static void report(Workload workload, String api, Job job, long rows, int parallelism, int runs) throws Exception {
        Configuration config = Configuration.fromMap(
            Map.of("pipeline.object-reuse", "true", "taskmanager.memory.managed.size", "1gb"));
        // The first run only warms the JVM.
        for (int run = 0; run <= runs; run++) {
            long millis = job.millis(workload, run == 0 ? rows / 3 : rows,
                StreamExecutionEnvironment.createLocalEnvironment(parallelism, config));
            if (run > 0) System.out.printf("%s %d%n", api, rows * 1000 / millis);
        }
    }

    public static void main(String[] args) throws Exception {
        long rows = Long.parseLong(args[0]);
        int parallelism = Integer.parseInt(args[1]), runs = Integer.parseInt(args[2]);
        Workload workload = WORKLOADS.get(args[3]);
        report(workload, "sql", Bench::sql, rows, parallelism, runs);
        if (workload.assigner() != null) report(workload, "datastream", Bench::dataStream, rows, parallelism, runs);
    }
}
