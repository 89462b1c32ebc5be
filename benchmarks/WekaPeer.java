import java.io.BufferedReader;
import java.io.DataOutputStream;
import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.FileReader;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Enumeration;
import weka.core.AdditionalMeasureProducer;
import weka.classifiers.Classifier;
import weka.core.Instances;
import weka.core.Utils;

/**
 * Fits Weka classifiers on request, so that many fits share one warm JVM. weka_peer.py is the other end.
 *
 * <p>A request is a line of tab-separated fields: "load, training file, test file", or "fit, result file, seconds of
 * repetition, time limit, class name, options, whether to print the model".
 * An answer is a line of tab-separated name=value pairs.
 */
public class WekaPeer {
    static final ThreadMXBean CLOCK = ManagementFactory.getThreadMXBean();
    static final PrintStream ANSWERS = System.out;
    static Instances train, test;
    static volatile long fitStart;
    static volatile boolean firstFit;

    public static void main(String[] arguments) throws Exception {
        // Weka chatters on both streams. Its errors come back as answers.
        System.setErr(new PrintStream(OutputStream.nullOutputStream()));
        System.setOut(System.err);
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        for (String line; (line = requests.readLine()) != null; ) {
            String[] fields = line.split("\t", -1);
            fitStart = 0;
            firstFit = fields[0].equals("fit");
            Thread worker = new Thread(null, () -> answer(fields), "worker", 1 << 28);
            worker.start();
            for (worker.join(50); worker.isAlive(); worker.join(50)) {
                double seconds = (CLOCK.getThreadCpuTime(worker.getId()) - fitStart) / 1e9;
                if (firstFit && seconds > Double.parseDouble(fields[3])) {
                    // Java cannot stop one thread safely.
                    ANSWERS.println("timeout=" + seconds);
                    System.exit(0);
                }
            }
        }
    }

    static void answer(String[] fields) {
        try {
            ANSWERS.println(fields[0].equals("load") ? load(fields[1], fields[2]) : fit(fields));
        } catch (Throwable error) {
            ANSWERS.println("error=" + error.toString().replaceAll("\\s+", " "));
        }
    }

    static String load(String trainingFile, String testFile) throws Exception {
        train = read(trainingFile);
        test = read(testFile);
        return "rows=" + train.numInstances();
    }

    static Instances read(String file) throws Exception {
        try (BufferedReader reader = new BufferedReader(new FileReader(file))) {
            Instances rows = new Instances(reader);
            rows.setClassIndex(rows.numAttributes() - 1);
            return rows;
        }
    }

    /** Times are the least of the repetitions, in this thread's CPU time: no parsing, compiling or collecting. */
    static String fit(String[] fields) throws Exception {
        long end = CLOCK.getCurrentThreadCpuTime() + (long) (Double.parseDouble(fields[2]) * 1e9);
        long fitTime = Long.MAX_VALUE, predictTime = Long.MAX_VALUE;
        double[][] probabilities = new double[test.numInstances()][];
        Classifier model;
        do {
            model = (Classifier) Utils.forName(Classifier.class, fields[4], Utils.splitOptions(fields[5]));
            Instances rows = new Instances(train);
            fitStart = CLOCK.getCurrentThreadCpuTime();
            model.buildClassifier(rows);
            long fitted = CLOCK.getCurrentThreadCpuTime();
            firstFit = false;
            for (int row = 0; row < probabilities.length; row++) {
                probabilities[row] = model.distributionForInstance(test.instance(row));
            }
            predictTime = Math.min(predictTime, CLOCK.getCurrentThreadCpuTime() - fitted);
            fitTime = Math.min(fitTime, fitted - fitStart);
        } while (CLOCK.getCurrentThreadCpuTime() < end);
        write(fields[1], probabilities);
        String text = Boolean.parseBoolean(fields[6]) ? model.toString().replace('\t', ' ').replace('\n', '\f') : "";
        return "fit=" + fitTime / 1e9 + "\tpredict=" + predictTime / 1e9 + "\ttext=" + text + sizes(model);
    }

    static void write(String file, double[][] probabilities) throws Exception {
        try (DataOutputStream out = new DataOutputStream(new BufferedOutputStream(new FileOutputStream(file)))) {
            for (double[] row : probabilities) {
                for (double probability : row) {
                    out.writeDouble(probability);
                }
            }
        }
    }

    static String sizes(Classifier model) {
        StringBuilder found = new StringBuilder();
        if (model instanceof AdditionalMeasureProducer) {
            AdditionalMeasureProducer producer = (AdditionalMeasureProducer) model;
            for (Enumeration<?> names = producer.enumerateMeasures(); names.hasMoreElements(); ) {
                String name = names.nextElement().toString();
                if (name.startsWith("measureNum")) {
                    found.append("\t" + name + "=" + producer.getMeasure(name));
                }
            }
        }
        return found.toString();
    }
}
