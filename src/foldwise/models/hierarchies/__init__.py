"""Binary trees and DAGs of classifiers, the classifiers at their nodes, and their flat rivals."""
